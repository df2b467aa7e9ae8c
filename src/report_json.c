#include "src/json.h"
#include "src/report.h"

static void write_element(struct json *json, const struct report_row *row) {
    json_open(json, NULL, '{');
    json_string(json, "file", row->place.path);
    json_number(json, "line", row->place.line);
    json_string(json, "function", row->function);
    json_number(json, "score", row->entry->score);
    json_number(json, "rank_best", row->entry->rank_best);
    json_number(json, "rank_worst", row->entry->rank_worst);
    json_number(json, "ef", row->ef);
    json_number(json, "ep", row->ep);
    if (row->place.state == PLACE_EDITED || row->place.state == PLACE_STALE)
        json_bool(json, "stale", true);
    json_strings(json, "reasons", row->reasons);
    json_close(json, '}');
}

static void write_faults(struct json *json, const Analysis *analysis) {
    json_open(json, "faults", '[');
    VEC_EACH(fault, analysis_faults(analysis)) {
        struct place place = analysis_place(analysis, fault->line);
        json_open(json, NULL, '{');
        json_string(json, "file", place.path);
        json_number(json, "line", place.line);
        json_open(json, "tests", '[');
        VEC_EACH(run, &fault->runs)
            json_string(json, NULL, analysis_spectrum(analysis)->runs.items[*run].name);
        json_close(json, ']');
        json_close(json, '}');
    }
    json_close(json, ']');
}

void report_json(const struct report *report, FILE *out) {
    const Analysis *analysis = report->analysis;
    struct json json = {.out = out};
    g_autofree char *ranker = method_ranker_name(report->method);
    json_open(&json, NULL, '{');
    json_string(&json, "ranker", ranker);
    json_string(&json, "augment", report->method->augmenter->name);
    const MadeRows *made = analysis_augmented(report->analysis, report->method)->made;
    if (made)
        json_number(&json, "generated", made->count);
    json_string(&json, "level", LEVEL_NAMES[report->ranking->level]);

    json_open(&json, "runs", '{');
    for (int verdict = VERDICT_PASSED; verdict < VERDICT_COUNT; verdict++)
        json_number(&json, verdict_name(verdict), (double)analysis_count_runs(analysis, verdict));
    json_close(&json, '}');

    json_open(&json, "flaky", '[');
    VEC_EACH(run, &analysis_spectrum(analysis)->runs)
        if (run->flaky)
            json_string(&json, NULL, run->name);
    json_close(&json, ']');

    json_open(&json, "left_out", '{');
    json_number(&json, "test_code", (double)analysis_count_lines(analysis, SCOPE_TEST_CODE));
    json_number(&json, "system", (double)analysis_count_lines(analysis, SCOPE_SYSTEM));
    json_number(&json, "excluded", (double)analysis_count_lines(analysis, SCOPE_EXCLUDED));
    json_close(&json, '}');

    json_open(&json, "elements", '[');
    for (struct report_row row = {0}; report_next(report, &row);)
        write_element(&json, &row);
    json_close(&json, ']');
    write_faults(&json, analysis);
    json_strings(&json, "warnings", analysis_warnings(analysis));
    json_close(&json, '}');
}
