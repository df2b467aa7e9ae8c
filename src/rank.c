#include "src/command.h"
#include "src/console.h"
#include "src/report.h"

enum {
    DEFAULT_TOP = 20
};

static const struct {
    const char *name;
    report_writer *write;
} WRITERS[] = {
    {"text", report_text},
    {"json", report_json},
    {"csv", report_csv},
    {"sarif", report_sarif},
};

static report_writer *choose_writer(const char *format, GError **error) {
    const char *names[G_N_ELEMENTS(WRITERS) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(WRITERS); i++)
        names[i] = WRITERS[i].name;
    size_t choice = 0;
    return option_choose("--format", format, names, &choice, error) ? WRITERS[choice].write : NULL;
}

static bool run_rank(const struct options *options, GError **error) {
    struct method method;
    enum level level = LEVEL_LINE;
    uint32_t top = DEFAULT_TOP;
    report_writer *write = choose_writer(options->format, error);
    if (!write || !options_method(options, &method, error) ||
        !options_level(options, &level, error) ||
        !option_number("--top", options->top, 0, &top, error))
        return false;
    struct analysis_options opening = options_for_analysis(options);
    g_autoptr(Analysis) analysis = console_open(&opening, error);
    if (!analysis)
        return false;

    const Ranking *ranking = analysis_ranking(analysis, &method, level);
    size_t count = top == 0 ? ranking->count : MIN(top, ranking->count);
    // A reader, or a reviewer's tool, has no use for lines that no failing test runs.
    while (!options->top && write != report_json && write != report_csv && count > 0 &&
           analysis_evidence(analysis)->ef[ranking->entries[count - 1].element] == 0)
        count--;
    write(
        &(struct report){
            .analysis = analysis, .method = &method, .ranking = ranking, .count = count},
        stdout);
    return true;
}

const struct command rank_command = {
    .name = "rank",
    .usage = "[INPUT...] [--by RANKER] [--format text|json|csv|sarif]",
    .summary = "Print the most suspicious lines.",
    .options = INPUT_OPTIONS "by level top format",
    .run = run_rank,
};
