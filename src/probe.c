#include "base/text.h"
#include "src/command.h"
#include "src/console.h"

enum {
    CURES_SHOWN = 3
};

// Those of the highest ranked lines.
static void write_cures(Analysis *analysis, const struct method *method) {
    const Ranking *ranking = analysis_ranking(analysis, method, LEVEL_LINE);
    int shown = 0;
    for (size_t i = 0; i < ranking->count && shown < CURES_SHOWN; i++) {
        const struct finding *cure = analysis_cure(analysis, ranking->entries[i].element);
        if (!cure || !cure->after)
            continue;
        if (shown++ == 0)
            puts("\nThese changes are evidence of where the fault is, and seldom its fix:");
        g_autofree char *sentence = finding_describe(cure);
        g_autofree char *heading = g_strdup_printf("%s:%u  %s", cure->path, cure->line, sentence);
        const char *const lines[][2] = {
            {"\n", heading}, {"  - ", cure->before}, {"  + ", cure->after}};
        for (size_t k = 0; k < G_N_ELEMENTS(lines); k++) {
            g_autofree char *clean = text_clean(lines[k][1]);
            printf("%s%s\n", lines[k][0], clean);
        }
    }
}

static bool run_probe(const struct options *options, GError **error) {
    if (options->carry_out)
        return probing_carry_out(options->carry_out, error);
    struct method method;
    double budget = USUAL_BUDGET;
    if (!rank_check_options(options, error) || !options_method(options, &method, error) ||
        !option_seconds("--budget", options->budget, &budget, error))
        return false;
    struct analysis_options opening = options_for_analysis(options);
    g_autoptr(Analysis) analysis = console_open(&opening, &method, error);
    g_autoptr(Probing) probing =
        analysis ? analysis_plan_probes(analysis, &method, options->build, error) : NULL;
    if (!probing || !option_number("-j", options->jobs, 1, &probing->plan.recipe.jobs, error))
        return false;
    probing->plan.budget = budget;
    probing->is_confined = !options->unconfined;
    if (!console_follow_to_the_end(probing_run, probing, error))
        return false;
    analysis_take_findings(analysis);
    if (!rank_report(options, analysis, error))
        return false;
    if (!options->format || g_ascii_strcasecmp(options->format, "text") == 0)
        write_cures(analysis, &method);
    return true;
}

const struct command probe_command = {
    .name = "probe",
    .usage = "[--budget S] [--build COMMAND] [--unconfined]",
    .summary = "Try small changes on a copy of the code, and rank by which ones cure the tests.",
    .options = INPUT_OPTIONS "budget build jobs unconfined carry-out by augment level top format",
    .run = run_probe,
};
