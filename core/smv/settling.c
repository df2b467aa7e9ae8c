#include "smv/settling.h"

struct ruling search_rule(Search *search, const struct spec *spec, Budget *budget) {
    struct ruling ruling = {.trace = trace_new(search->design)};
    ruling.verdict = search_settle(search, spec, budget, &ruling.trace);
    replay(&ruling, spec, search->stepper, budget->progress);
    return ruling;
}

bool design_settle(Design *design, const struct settling *settling, ruling_vec *rulings,
                   GError **error) {
    *rulings = rulings_new(design);
    for (char *const *path = settling->outputs; path && *path; path++)
        if (!output_read(*path, design, rulings, settling->warnings, settling->progress, error))
            return false;
    if (!(settling->outputs && *settling->outputs) && settling->nusmv_seconds > 0 &&
        nusmv_is_installed() &&
        !nusmv_run(design, settling->nusmv_seconds, rulings, settling->warnings, settling->progress,
                   error))
        return false;
    g_auto(Search) search = search_new(design, settling->seed, false);
    progress_begin(settling->progress, "Searching the states", rulings->count);
    for (size_t i = 0; i < rulings->count && progress_advance(settling->progress, 1, NULL); i++) {
        struct ruling *known = &rulings->items[i];
        const struct spec *spec = &design->specs.items[i];
        if (known->verdict == TRUTH_TRUE || known->outcome == OUTCOME_CONFIRMED ||
            (known->is_path && known->verdict == TRUTH_FALSE && goal_needs_all(&spec->violation)))
            continue;
        if (known->outcome == OUTCOME_REJECTED)
            warn(settling->warnings,
                 "%s:%u: its trace is left out, as the model does not allow step %u. %s",
                 design_path(design), spec->line, known->step, known->reason);
        Budget budget = budget_of_work(settling->search_seconds, settling->progress);
        struct ruling found = search_rule(&search, spec, &budget);
        bool is_better = found.outcome == OUTCOME_CONFIRMED ||
                         known->outcome != OUTCOME_UNDECIDED || known->verdict == TRUTH_UNKNOWN;
        ruling_clear(is_better ? known : &found);
        *known = is_better ? found : *known;
    }
    return progress_advance(settling->progress, 0, error) && search_check(&search, error);
}
