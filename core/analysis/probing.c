// Hands a ranking to the probes, and takes in what they find.
#include "analysis/state.h"

#include "base/text.h"
#include "collect/runner.h"

static bool check_sources(const Analysis *analysis, const index_vec *lines, GError **error) {
    VEC_EACH(line, lines) {
        uint32_t file = spectrum_line(analysis->spectrum, *line)->file;
        const struct source *source = &analysis->sources[file];
        if (source->current &&
            (!source->covered || !document_equal(source->covered, source->current)))
            return fail(error,
                        "%s: has changed since the tests ran. Run them again, and then probe.",
                        spectrum_path(analysis->spectrum, file));
    }
    return true;
}

Probing *analysis_plan_probes(Analysis *analysis, const struct method *method, const char *build,
                              GError **error) {
    g_autoptr(Probing) probing = g_new(Probing, 1);
    *probing = (Probing){.plan = {.root = g_strdup(analysis_root(analysis)),
                                  .recipe.build = g_strdup(build),
                                  .budget = USUAL_BUDGET},
                         .fingerprint = g_strdup(analysis->fingerprint),
                         .is_confined = true};
    Plan *plan = &probing->plan;
    if (!analysis->fingerprint || analysis->commit || !recipe_recall(&plan->recipe, plan->root)) {
        fail(error, "probes repeat tests that Hotline has run here. Start with `hotline run`.");
        return NULL;
    }
    const Ranking *ranking = analysis_ranking(analysis, method, LEVEL_LINE);
    g_auto(index_vec) lines = {0};
    for (size_t i = 0; i < ranking->count; i++)
        if (analysis->evidence->ef[ranking->entries[i].element] > 0)
            VEC_PUSH(&lines, ranking->entries[i].element);
    plan_fill(plan, analysis->spectrum, analysis->evidence->verdicts, &lines);
    const struct runner *runner = runner_for(&plan->recipe);
    if (plan->targets.count == 0 || runner == &maven_runner || runner == &go_runner) {
        fail(error, "there is nothing to probe: no failing test runs any C, C++ or Python.");
        return NULL;
    }
    return check_sources(analysis, &lines, error) ? g_steal_pointer(&probing) : NULL;
}

void analysis_take_findings(Analysis *analysis) {
    evidence_renew(analysis);
    findings_clear(&analysis->findings);
    analysis->findings = findings_load(analysis_root(analysis), analysis->fingerprint);
}

const struct finding *analysis_cure(const Analysis *analysis, uint32_t line) {
    const struct element *place = spectrum_line(analysis->spectrum, line);
    VEC_EACH(finding, &analysis->findings)
        if (finding->cured > 0 && finding->line == place->line &&
            strcmp(finding->path, spectrum_path(analysis->spectrum, place->file)) == 0)
            return finding;
    return NULL;
}
