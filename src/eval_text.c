#include "base/text.h"
#include "src/eval.h"
#include "src/table.h"

static void write_bug_table(const struct evaluation *evaluation) {
    struct table table = {.alignment = "llrrrrrrrr"};
    table_add_headings(&table, "bug ranker tests failed elements above tied faulty rank EXAM");
    VEC_EACH(bug, &evaluation->bugs)
        for (size_t method = 0; method < evaluation->method_count; method++) {
            const struct outcome *outcome = &bug->outcomes[method];
            g_autofree char *name = method_name(&evaluation->methods[method]);
            table_add(&table, "%s", bug->name);
            table_add(&table, "%s", name);
            uint32_t counts[] = {bug->tests,     bug->failed,   outcome->elements,
                                 outcome->above, outcome->tied, outcome->faulty_in_tie};
            for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
                table_add(&table, "%u", counts[i]);
            table_add(&table, "%.1f", outcome->rank);
            table_add(&table, "%.3f", outcome_exam(outcome));
        }
    table_write(&table, stdout);
}

static void write_group_table(const struct evaluation *evaluation) {
    struct table table = {.alignment = "lrlrrrrrrrrr"};
    table_add_headings(&table,
                       "group bugs ranker Top-1 Top-3 Top-5 Top-10 MFR median geomean MAR EXAM");
    for (uint32_t group = 0; group < evaluation_count_groups(evaluation); group++)
        for (size_t method = 0; method < evaluation->method_count; method++) {
            struct summary summary = evaluation_summary(evaluation, group, method);
            g_autofree char *name = method_name(&evaluation->methods[method]);
            table_add(&table, "%s", evaluation_group_name(evaluation, group));
            table_add(&table, "%zu", summary.bugs);
            table_add(&table, "%s", name);
            for (int i = 0; i < TOP_COUNT; i++)
                table_add(&table, "%.1f", summary.top[i]);
            double ranks[] = {summary.mean_rank, summary.median_rank, summary.geometric_mean_rank,
                              summary.mean_average_rank};
            for (size_t i = 0; i < G_N_ELEMENTS(ranks); i++)
                table_add(&table, "%.1f", ranks[i]);
            table_add(&table, "%.3f", summary.exam);
        }
    table_write(&table, stdout);
}

static void write_comparisons(const struct evaluation *evaluation) {
    struct table table = {.alignment = "lllrrrrrl"};
    table_add_headings(&table, "group ranker against better worse RImp p A verdict");
    for (uint32_t group = 0; group < evaluation_count_groups(evaluation); group++)
        for (size_t method = 1; method < evaluation->method_count; method++) {
            struct comparison comparison = evaluation_compare(evaluation, group, method);
            g_autofree char *name = method_name(&evaluation->methods[method]);
            g_autofree char *against =
                method_name(&evaluation->methods[evaluation_baseline(evaluation, method)]);
            table_add(&table, "%s", evaluation_group_name(evaluation, group));
            table_add(&table, "%s", name);
            table_add(&table, "%s", against);
            table_add(&table, "%zu", comparison.better);
            table_add(&table, "%zu", comparison.worse);
            table_add(&table, "%.1f%%", 100 * comparison.rimp);
            table_add(&table, "%.2g", comparison.p_value);
            table_add(&table, "%.2f", comparison.a);
            table_add(&table, "%s", comparison.verdict);
        }
    table_write(&table, stdout);
}

void eval_write_text(const struct evaluation *evaluation) {
    write_bug_table(evaluation);
    putchar('\n');
    write_group_table(evaluation);
    if (evaluation->method_count > 1) {
        putchar('\n');
        write_comparisons(evaluation);
    }
    for (uint32_t group = 0; group < evaluation->groups.strings.count; group++) {
        g_autofree char *name = text_clean(evaluation_group_name(evaluation, group));
        if (evaluation_commit_mrr(evaluation, group) >= 0)
            printf("\n%s: the MRR of the commit to blame is %.2f.\n", name,
                   evaluation_commit_mrr(evaluation, group));
    }
    g_autofree char *first = method_name(&evaluation->methods[0]);
    for (uint32_t group = 0;
         evaluation->with_subgraphs && group < evaluation_count_groups(evaluation); group++) {
        struct subgraph_summary summary = evaluation_subgraphs(evaluation, group);
        g_autofree char *name = text_clean(evaluation_group_name(evaluation, group));
        printf("%s%s: the subgraph is faithful in %u bugs, and holds the fault in %u; %s's top %d "
               "in %.1f.\n",
               group ? "" : "\n", name, summary.faithful, summary.with_fault, first, USUAL_SUBGRAPH,
               summary.first_method);
    }
}
