#include "analysis/evaluate.h"
#include "base/text.h"
#include "src/command.h"
#include "src/console.h"
#include "src/json.h"
#include "src/table.h"

struct request {
    struct evaluation evaluation;
    char *const *corpora;
};

// The groups, and then all bugs together if there are several.
static size_t count_sections(const struct evaluation *evaluation) {
    return evaluation->groups.strings.count + (evaluation->groups.strings.count > 1);
}

static uint32_t section_group(const struct evaluation *evaluation, size_t section) {
    return section < evaluation->groups.strings.count ? (uint32_t)section : NONE;
}

static const char *group_name(const struct evaluation *evaluation, uint32_t group) {
    return group == NONE ? "all" : evaluation->groups.strings.items[group];
}

static struct summary summarise_group(const struct evaluation *evaluation, uint32_t group,
                                      size_t method) {
    size_t count = 0;
    g_autofree struct outcome *outcomes = evaluation_outcomes(evaluation, group, method, &count);
    return summarise(outcomes, count);
}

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
    for (size_t section = 0; section < count_sections(evaluation); section++)
        for (size_t method = 0; method < evaluation->method_count; method++) {
            uint32_t group = section_group(evaluation, section);
            struct summary summary = summarise_group(evaluation, group, method);
            g_autofree char *name = method_name(&evaluation->methods[method]);
            table_add(&table, "%s", group_name(evaluation, group));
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

static void open_result(struct json *json, const struct method *method,
                        const double top[TOP_COUNT]) {
    g_autofree char *name = method_name(method);
    json_open(json, NULL, '{');
    json_string(json, "ranker", name);
    json_string(json, "augment", "none");
    for (int i = 0; i < TOP_COUNT; i++) {
        g_autofree char *key = g_strdup_printf("top%u", TOP_SIZES[i]);
        json_number(json, key, top[i]);
    }
}

static void write_group_json(struct json *json, const struct evaluation *evaluation,
                             uint32_t group) {
    json_open(json, NULL, '{');
    json_string(json, "name", group_name(evaluation, group));
    json_number(json, "bugs", (double)summarise_group(evaluation, group, 0).bugs);
    json_open(json, "results", '[');
    for (size_t method = 0; method < evaluation->method_count; method++) {
        struct summary summary = summarise_group(evaluation, group, method);
        open_result(json, &evaluation->methods[method], summary.top);
        json_number(json, "mfr", summary.mean_rank);
        json_number(json, "median_rank", summary.median_rank);
        json_number(json, "geometric_mean_rank", summary.geometric_mean_rank);
        json_number(json, "mar", summary.mean_average_rank);
        json_number(json, "exam", summary.exam);
        json_close(json, '}');
    }
    json_close(json, ']');
    json_close(json, '}');
}

static void write_bug_json(struct json *json, const struct evaluation *evaluation,
                           const struct bug *bug) {
    json_open(json, NULL, '{');
    json_string(json, "name", bug->name);
    json_string(json, "group", group_name(evaluation, bug->group));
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

static void write_json(const struct evaluation *evaluation) {
    struct json json = {.out = stdout};
    json_open(&json, NULL, '{');
    json_string(&json, "level", LEVEL_NAMES[evaluation->level]);
    json_open(&json, "groups", '[');
    for (size_t section = 0; section < count_sections(evaluation); section++)
        write_group_json(&json, evaluation, section_group(evaluation, section));
    json_close(&json, ']');
    json_open(&json, "bugs", '[');
    VEC_EACH(bug, &evaluation->bugs)
        write_bug_json(&json, evaluation, bug);
    json_close(&json, ']');
    json_close(&json, '}');
}

static void write_text(const struct evaluation *evaluation) {
    write_bug_table(evaluation);
    putchar('\n');
    write_group_table(evaluation);
}

static void *evaluate(void *context, struct progress *progress, GError **error) {
    struct request *request = context;
    return evaluation_run(&request->evaluation, request->corpora, progress, error) ? request : NULL;
}

static bool run_eval(const struct options *options, GError **error) {
    g_auto(GStrv) names =
        g_strsplit(options->by && *options->by ? options->by : RANKERS[0].name, ",", -1);
    g_autofree struct method *methods = g_new0(struct method, g_strv_length(names));
    struct request request = {.evaluation = {.methods = methods, .sources = options->sources},
                              .corpora = options->arguments};
    for (char **name = names; *name; name++)
        if (!method_parse(g_strstrip(*name), &methods[request.evaluation.method_count++], error))
            return false;
    size_t as_json = 0;
    if (!options_level(options, &request.evaluation.level, error) ||
        !option_choose("--format", options->format, (const char *[]){"text", "json", NULL},
                       &as_json, error))
        return false;
    if (!options->arguments)
        return fail_as(error, ERROR_USAGE, "eval needs a corpus: a folder of bugs");

    bool ok = console_follow(evaluate, &request, error) != NULL;
    if (ok) {
        VEC_EACH(bug, &request.evaluation.bugs)
            console_warn(bug->warnings);
        (as_json ? write_json : write_text)(&request.evaluation);
    }
    evaluation_clear(&request.evaluation);
    return ok;
}

const struct command eval_command = {
    .name = "eval",
    .usage = "CORPUS... [--by A,B,...] [--format text|json]",
    .summary = "Measure rankers on bugs whose faults are known.",
    .options = "by level sources format",
    .run = run_eval,
};
