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
    {"text", report_text},   {"json", report_json}, {"csv", report_csv},
    {"sarif", report_sarif}, {"gdb", report_gdb},   {"quickfix", report_quickfix},
};

static report_writer *choose_writer(const char *format, GError **error) {
    const char *names[G_N_ELEMENTS(WRITERS) + 1] = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(WRITERS); i++)
        names[i] = WRITERS[i].name;
    size_t choice = 0;
    return option_choose("--format", format, names, &choice, error) ? WRITERS[choice].write : NULL;
}

struct choices {
    report_writer *write;
    struct method method;
    enum level level;
    uint32_t top;
};

static bool choose(const struct options *options, struct choices *choices, GError **error) {
    *choices = (struct choices){.write = choose_writer(options->format, error), .top = DEFAULT_TOP};
    return choices->write && options_method(options, &choices->method, error) &&
           options_level(options, &choices->level, error) &&
           option_number("--top", options->top, 0, &choices->top, error);
}

bool rank_check_options(const struct options *options, GError **error) {
    return choose(options, &(struct choices){0}, error);
}

static bool focus_on_fault(Analysis *analysis, const char *option, GError **error) {
    const fault_vec *faults = analysis_faults(analysis);
    uint32_t number = 1;
    if (!option_number("--fault", option, 1, &number, error))
        return false;
    if (number > MAX(faults->count, 1))
        return fail(error, "the failing tests point to %zu fault%s, so there is no number %u",
                    MAX(faults->count, 1), faults->count ? "s" : "", number);
    if (option && faults->count > 0)
        analysis_set_focus(analysis, faults->items[number - 1].runs.items,
                           faults->items[number - 1].runs.count);
    return true;
}

bool rank_report(const struct options *options, Analysis *analysis, GError **error) {
    struct choices choices;
    if (!choose(options, &choices, error))
        return false;
    choices.method = analysis_suit_method(analysis, choices.method);
    const Ranking *ranking = analysis_ranking(analysis, &choices.method, choices.level);
    size_t count = choices.top == 0 ? ranking->count : MIN(choices.top, ranking->count);
    // A reader, or a reviewer's tool, has no use for lines that no failing test runs.
    while (!options->top && choices.write != report_json && choices.write != report_csv &&
           count > 0 && analysis_evidence(analysis)->ef[ranking->entries[count - 1].element] == 0)
        count--;
    choices.write(
        &(struct report){
            .analysis = analysis, .method = &choices.method, .ranking = ranking, .count = count},
        stdout);
    return true;
}

static bool run_rank(const struct options *options, GError **error) {
    struct choices choices;
    if (!choose(options, &choices, error))
        return false;
    struct analysis_options opening = options_for_analysis(options);
    g_autoptr(Analysis) analysis =
        console_open(&opening, options->fault ? NULL : &choices.method, error);
    return analysis && focus_on_fault(analysis, options->fault, error) &&
           rank_report(options, analysis, error);
}

const struct command rank_command = {
    .name = "rank",
    .usage = "[INPUT...] [--by RANKER] [--format text|json|csv|sarif|gdb|quickfix]",
    .summary = "Print the most suspicious lines.",
    .options = INPUT_OPTIONS "by augment level top format fault",
    .run = run_rank,
};
