#include "smv/cures.h"

#include "base/parallel.h"
#include "smv/mutation.h"
#include "smv/simulation.h"

#include <math.h>

enum {
    REPLAYED_WALKS = 8,
    SAMPLED_STEPS = 64,
    IMITATIONS = 6,
    VARIETY_WALKS = 24,
    VARIETY_STEPS = 64,
    FEW_VALUES = 32,
    WORK_OF_A_LEXEME = 100, // to read it again
};

static const double SECONDS_TO_SIFT = 3, SECONDS_OF_A_REPLAY = 0.003;

// Fewer changes go on to each longer search.
static const struct round {
    size_t changes;
    double seconds;
} ROUNDS[] = {{150, 0.01}, {20, 0.1}};

struct change {
    uint32_t site;
    uint32_t turn; // changes to other lexemes come before further changes to this one
    char *text;
    float removed, kept;
    float variety;   // of what the changed design does; in the end, as a share of the highest
    unsigned rounds; // that it has passed
    bool is_refuted, is_proved;
};

struct walk_step {
    uint32_t step, walk;
};

struct trying {
    const Heat *heat;
    struct progress *progress;
    const struct round *round;
    VEC(struct change) changes;
    index_vec failing; // walks
    VEC(struct walk_step) steps;
};

static Design *apply(const struct trying *trying, const struct change *change) {
    g_autofree char *text = mutation_apply(trying->heat->design, change->site, change->text);
    return progress_advance(trying->progress, 1, NULL) ? design_new("", text, NULL) : NULL;
}

static bool allows(Stepper *stepper, const Trace *trace, size_t step) {
    stepper_begin(stepper, step > 0 ? trace_row(trace, step - 1) : NULL, trace_row(trace, step),
                  NULL);
    return stepper_next(stepper, &(Budget){.work = INT64_MAX}) != NULL;
}

// The step that is most like `wanted`, among a few with its inputs and free variables if possible.
static bool imitate(Stepper *stepper, Trace *trace, const scalar *wanted, Budget *budget) {
    const Design *design = stepper_design(stepper);
    g_autofree scalar *best = g_new(scalar, 2 * trace->width + 1);
    scalar *given = best + trace->width;
    for (size_t i = 0; i < trace->width; i++)
        given[i] = design->variables.items[i].is_assigned ? UNDEFINED : wanted[i];
    struct random random = {trace->length};
    size_t fewest = SIZE_MAX;
    for (int tried = 0; tried < IMITATIONS && fewest > 0; tried++) {
        stepper_begin(stepper, trace_last(trace),
                      tried == 0                        ? wanted
                      : tried == 1 || fewest < SIZE_MAX ? given
                                                        : NULL,
                      &random);
        const scalar *row = stepper_next(stepper, budget);
        size_t differences = 0;
        for (size_t i = 0; row && i < trace->width; i++)
            differences += row[i] != wanted[i];
        if (row && differences < fewest) {
            fewest = differences;
            memcpy(best, row, trace->width * sizeof *row);
        }
    }
    return fewest < SIZE_MAX && trace_append(trace, best);
}

// Whether the changed design fails too when it is driven as the walk was, twice round any loop.
static bool still_violates(Stepper *stepper, const struct excursion *walk) {
    const Design *design = stepper_design(stepper);
    const struct spec *spec = &design->specs.items[walk->spec];
    const Trace *model = &walk->trace;
    size_t period = model->loops.count > 0
                        ? model->length - 1 - MIN(model->loops.items[0], model->length - 1)
                        : 0;
    g_auto(Trace) trace = trace_new(design);
    Budget budget = budget_of_work(SECONDS_OF_A_REPLAY, NULL);
    budget.work += (int64_t)(8 * model->length * design->step.cone.count);
    for (size_t step = 0;
         step < model->length + period &&
         imitate(stepper, &trace, trace_row(model, step < model->length ? step : step - period),
                 &budget);)
        step++;
    trace_observe(&trace, stepper, 0);
    if (trace.length == 0 || !goal_needs_all(&spec->violation))
        return trace_violates(&trace, design, &spec->violation, &budget);
    g_auto(Search) search = search_from(design, trace_last(&trace));
    g_auto(Trace) further = trace_new(design);
    return search_settle(&search, spec, &budget, &further) == TRUTH_FALSE;
}

static void sift(size_t index, void *context) {
    const struct trying *trying = context;
    const struct excursion *walks = trying->heat->walks.items;
    struct change *change = &trying->changes.items[index];
    g_autoptr(Design) design = apply(trying, change);
    g_autoptr(Stepper) stepper = design ? stepper_new(design) : NULL;
    for (size_t i = 0; stepper && i < trying->failing.count; i++)
        change->removed += (float)((i < 2 || change->removed > 0) &&
                                   !still_violates(stepper, &walks[trying->failing.items[i]]));
    for (size_t i = 0; stepper && change->removed > 0 && i < trying->steps.count; i++)
        change->kept += (float)allows(stepper, &walks[trying->steps.items[i].walk].trace,
                                      trying->steps.items[i].step);
    change->removed = stepper && stepper_check(stepper, NULL)
                          ? change->removed / (float)trying->failing.count
                          : 0;
    change->kept /= (float)trying->steps.count;
}

// How many different ways its smaller variables go from one value to another, in some simulations.
static float measure_variety(Stepper *stepper, size_t walks) {
    const Design *design = stepper_design(stepper);
    g_auto(Tuples) seen = {.width = 3};
    struct random random = {0};
    for (size_t walk = 0; walk < walks; walk++) {
        g_auto(Trace) trace = trace_new(design);
        Budget budget = budget_of_work(SECONDS_OF_A_REPLAY * VARIETY_STEPS, NULL);
        simulate(&trace, stepper, VARIETY_STEPS, &random, &budget);
        for (size_t i = trace.width; i < trace.length * trace.width; i++)
            if (trace.rows[i] != trace.rows[i - trace.width] &&
                spans_size(&design->variables.items[i % trace.width].domain) <= FEW_VALUES)
                tuples_add(&seen,
                           (uint64_t[]){i % trace.width, (uint64_t)trace.rows[i - trace.width],
                                        (uint64_t)trace.rows[i]});
    }
    return (float)seen.count;
}

// The false specifications come first, as they are the likeliest to be false still.
static void examine(size_t index, void *context) {
    const struct trying *trying = context;
    struct change *change = &trying->changes.items[index];
    g_autoptr(Design) design = change->is_proved ? NULL : apply(trying, change);
    change->rounds += change->is_proved;
    if (!design)
        return;
    g_auto(Search) search = search_new(design, 0, false);
    g_auto(Trace) trace = trace_new(design);
    Budget whole = budget_of_work(trying->round->seconds, trying->progress);
    int64_t share = whole.work;
    change->is_refuted = search_goes_on(design, NULL, FORM_LTLSPEC, &whole) == TRUTH_FALSE;
    change->is_proved = true;
    for (enum truth before = TRUTH_FALSE; before >= TRUTH_TRUE; before--)
        for (size_t i = 0; !change->is_refuted && i < design->specs.count; i++) {
            if (trying->heat->rulings.items[i].verdict != before)
                continue;
            Budget budget = {.work = before == TRUTH_FALSE
                                         ? share / (int64_t)trying->heat->refuted_count
                                         : share / (int64_t)design->specs.count,
                             .progress = trying->progress};
            enum truth verdict = search_settle(&search, &design->specs.items[i], &budget, &trace);
            change->is_refuted = verdict == TRUTH_FALSE || !search_check(&search, NULL);
            change->is_proved &= verdict == TRUTH_TRUE;
        }
    change->rounds = change->is_refuted ? 0 : change->rounds + 1;
    if (change->rounds == 1)
        change->variety = measure_variety(
            search.stepper,
            CLAMP((size_t)share / (VARIETY_STEPS * (trying->heat->design->step.cone.count + 1)), 1,
                  VARIETY_WALKS));
}

static int compare_turns(const void *first, const void *second) {
    return ORDER(((const struct change *)first)->turn, ((const struct change *)second)->turn);
}

static float promise_of(const struct change *change) {
    return change->removed * change->kept * (change->rounds > 0 ? change->variety : 1);
}

// A cure that loses a tenth of the variety loses a third of its promise.
static void compare_varieties(struct trying *trying) {
    float highest = 0;
    VEC_EACH(change, &trying->changes)
        highest = MAX(highest, change->variety);
    VEC_EACH(change, &trying->changes)
        change->variety = powf((change->variety + 1) / (highest + 1), 4);
}

static bool is_in_the_running(const struct change *change) {
    return change->removed == 1 && !change->is_refuted;
}

static int compare_promise(const void *first, const void *second) {
    if (is_in_the_running(first) != is_in_the_running(second))
        return is_in_the_running(first) ? -1 : 1;
    return promise_of(first) != promise_of(second) ? ORDER(promise_of(second), promise_of(first))
                                                   : compare_turns(first, second);
}

static void list_changes(struct trying *trying, const index_vec *suspects, size_t most) {
    const Design *design = trying->heat->design;
    g_autofree uint32_t *places = indices_new(design->line_count);
    for (uint32_t place = 0; place < suspects->count; place++)
        places[suspects->items[place]] = place;
    g_auto(index_vec) sites = mutation_sites(design, true);
    VEC_EACH(site, &sites) {
        uint32_t place = places[design->syntax.lexemes.items[*site].line];
        g_autoptr(GPtrArray) texts = place < most ? mutation_choices(design, *site, true) : NULL;
        for (uint32_t i = 0; texts && i < MIN(texts->len, most); i++)
            VEC_PUSH(&trying->changes, (struct change){*site, (place + 8) * (i + 1),
                                                       .text = g_strdup(texts->pdata[i])});
    }
    VEC_SORT(&trying->changes, compare_turns);
    while (trying->changes.count > most)
        g_free(trying->changes.items[--trying->changes.count].text);
}

// Returns how many steps a change is tried on.
static size_t choose_steps(struct trying *trying) {
    const Heat *heat = trying->heat;
    struct random random = {0};
    size_t steps = SAMPLED_STEPS;
    for (uint32_t walk = 0; walk < heat->walks.count && trying->failing.count < REPLAYED_WALKS;
         walk++)
        if (heat->walks.items[walk].spec != NONE) {
            VEC_PUSH(&trying->failing, walk);
            steps += heat->walks.items[walk].trace.length;
        }
    while (trying->steps.count < SAMPLED_STEPS) {
        uint32_t walk = random_below(&random, heat->walks.count);
        VEC_PUSH(
            &trying->steps,
            (struct walk_step){random_below(&random, heat->walks.items[walk].trace.length), walk});
    }
    return steps;
}

static void note(Remedies *remedies, const Design *design, const struct change *change) {
    const struct lexeme *lexeme = &design->syntax.lexemes.items[change->site];
    struct remedy *remedy = &remedies->by_line[lexeme->line];
    float merit =
        (promise_of(change) * (change->is_refuted ? 0.5F : 1) + (float)change->rounds / 2) / 2;
    if (merit <= remedy->merit)
        return;
    g_autofree char *text = mutation_apply(design, change->site, change->text);
    const char *start = text + lexeme->start;
    while (start > text && start[-1] != '\n')
        start--;
    g_free(remedy->changed);
    *remedy = (struct remedy){merit, change->rounds > 0, change->is_proved,
                              g_strstrip(g_strndup(start, strcspn(start, "\n")))};
}

Remedies *remedies_find(const Heat *heat, const index_vec *suspects, struct progress *progress,
                        GError **error) {
    const Design *design = heat->design;
    Remedies *remedies = g_new(Remedies, 1);
    remedies->line_count = design->line_count;
    remedies->by_line = g_new0(struct remedy, design->line_count + 1);
    if (heat->refuted_count == 0)
        return remedies;
    struct trying trying = {heat, .progress = progress};
    size_t cost = design->syntax.lexemes.count * WORK_OF_A_LEXEME +
                  choose_steps(&trying) * design->step.cone.count;
    list_changes(&trying, suspects, (size_t)(SECONDS_TO_SIFT * WORK_IN_A_SECOND) / cost);
    progress_begin(progress, "Trying changes", trying.changes.count);
    parallel_for(trying.changes.count, sift, &trying);
    for (trying.round = ROUNDS; trying.round < ROUNDS + G_N_ELEMENTS(ROUNDS); trying.round++) {
        VEC_SORT(&trying.changes, compare_promise);
        size_t count = 0;
        while (count < MIN(trying.round->changes, trying.changes.count) &&
               is_in_the_running(&trying.changes.items[count]))
            count++;
        progress_begin(progress, "Checking changes", count);
        parallel_for(count, examine, &trying);
        if (trying.round == ROUNDS)
            compare_varieties(&trying);
    }
    // A specification that was never settled has not been searched with any change either.
    bool are_all_settled = true;
    VEC_EACH(ruling, &heat->rulings)
        are_all_settled &= ruling->verdict != TRUTH_UNKNOWN;
    VEC_EACH(change, &trying.changes) {
        change->is_proved &= are_all_settled;
        note(remedies, design, change);
        g_free(change->text);
    }
    VEC_FREE(&trying.changes);
    VEC_FREE(&trying.failing);
    VEC_FREE(&trying.steps);
    if (!progress_advance(progress, 0, error))
        g_clear_pointer(&remedies, remedies_free);
    return remedies;
}

void remedies_free(void *data) {
    Remedies *remedies = data;
    for (uint32_t line = 0; line <= remedies->line_count; line++)
        g_free(remedies->by_line[line].changed);
    g_free(remedies->by_line);
    g_free(remedies);
}
