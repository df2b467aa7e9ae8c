#include "src/eval.h"
#include "src/json.h"

static void open_result(struct json *json, const struct method *method,
                        const double top[TOP_COUNT]) {
    g_autofree char *name = method_ranker_name(method);
    json_open(json, NULL, '{');
    json_string(json, "ranker", name);
    json_string(json, "augment", method->augmenter->name);
    for (int i = 0; i < TOP_COUNT; i++) {
        g_autofree char *key = g_strdup_printf("top%u", TOP_SIZES[i]);
        json_number(json, key, top[i]);
    }
}

static void write_comparison(struct json *json, const struct evaluation *evaluation, uint32_t group,
                             size_t method) {
    struct comparison comparison = evaluation_compare(evaluation, group, method);
    g_autofree char *against =
        method_name(&evaluation->methods[evaluation_baseline(evaluation, method)]);
    json_open(json, "comparison", '{');
    json_string(json, "against", against);
    json_number(json, "better", (double)comparison.better);
    json_number(json, "worse", (double)comparison.worse);
    json_number(json, "rimp", comparison.rimp);
    json_number(json, "wilcoxon_p", comparison.p_value);
    json_number(json, "vargha_delaney_a", comparison.a);
    json_string(json, "verdict", comparison.verdict);
    json_close(json, '}');
}

static void write_group_json(struct json *json, const struct evaluation *evaluation,
                             uint32_t group) {
    json_open(json, NULL, '{');
    json_string(json, "name", evaluation_group_name(evaluation, group));
    json_number(json, "bugs", (double)evaluation_summary(evaluation, group, 0).bugs);
    if (evaluation_commit_mrr(evaluation, group) >= 0)
        json_number(json, "commit_mrr", evaluation_commit_mrr(evaluation, group));
    if (evaluation->with_subgraphs) {
        struct subgraph_summary subgraphs = evaluation_subgraphs(evaluation, group);
        json_open(json, "subgraphs", '{');
        json_number(json, "faithful", subgraphs.faithful);
        json_number(json, "with_fault", subgraphs.with_fault);
        json_number(json, "first_ranker", subgraphs.first_method);
        json_close(json, '}');
    }
    json_open(json, "results", '[');
    for (size_t method = 0; method < evaluation->method_count; method++) {
        struct summary summary = evaluation_summary(evaluation, group, method);
        open_result(json, &evaluation->methods[method], summary.top);
        json_number(json, "mfr", summary.mean_rank);
        json_number(json, "median_rank", summary.median_rank);
        json_number(json, "geometric_mean_rank", summary.geometric_mean_rank);
        json_number(json, "mar", summary.mean_average_rank);
        json_number(json, "exam", summary.exam);
        if (method > 0)
            write_comparison(json, evaluation, group, method);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void write_bug_json(struct json *json, const struct evaluation *evaluation,
                           const struct bug *bug) {
    json_open(json, NULL, '{');
    json_string(json, "name", bug->name);
    json_string(json, "group", evaluation_group_name(evaluation, bug->group));
    json_number(json, "tests", bug->tests);
    json_number(json, "failed", bug->failed);
    json_open(json, "results", '[');
    for (size_t method = 0; method < evaluation->method_count; method++) {
        const struct outcome *outcome = &bug->outcomes[method];
        open_result(json, &evaluation->methods[method], summarise(outcome, 1).top);
        json_number(json, "elements", outcome->elements);
        json_number(json, "above", outcome->above);
        json_number(json, "tied", outcome->tied);
        json_number(json, "faulty_in_tie", outcome->faulty_in_tie);
        json_number(json, "rank", outcome->rank);
        json_number(json, "average_rank", outcome->average_rank);
        json_number(json, "exam", outcome_exam(outcome));
        json_close(json, '}');
    }
    json_close(json, ']');
    json_strings(json, "warnings", bug->warnings);
    json_close(json, '}');
}

void eval_write_json(const struct evaluation *evaluation) {
    struct json json = {.out = stdout};
    json_open(&json, NULL, '{');
    json_string(&json, "level", LEVEL_NAMES[evaluation->level]);
    json_open(&json, "groups", '[');
    for (uint32_t group = 0; group < evaluation_count_groups(evaluation); group++)
        write_group_json(&json, evaluation, group);
    json_close(&json, ']');
    json_open(&json, "bugs", '[');
    VEC_EACH(bug, &evaluation->bugs)
        write_bug_json(&json, evaluation, bug);
    json_close(&json, ']');
    json_close(&json, '}');
}
