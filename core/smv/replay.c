#include "smv/replay.h"

#include "base/text.h"

static const double SECONDS_TO_SEARCH = 3;

const char *outcome_name(enum replay_outcome outcome) {
    return (const char *[]){NULL, "confirmed", "rejected", "undecided"}[outcome];
}

const char *truth_name(enum truth truth) {
    return (const char *[]){"unknown", "true", "false"}[truth];
}

ruling_vec rulings_new(const Design *design) {
    ruling_vec rulings = {0};
    while (rulings.count < design->specs.count)
        VEC_PUSH(&rulings, (struct ruling){.trace = trace_new(design)});
    return rulings;
}

void ruling_clear(struct ruling *ruling) {
    trace_clear(&ruling->trace);
    g_free(ruling->reason);
    *ruling = (struct ruling){.trace = ruling->trace};
}

void rulings_clear(ruling_vec *rulings) {
    VEC_EACH(ruling, rulings)
        ruling_clear(ruling);
    VEC_FREE(rulings);
}

bool ruling_reject(struct ruling *ruling, size_t step, uint32_t line, const char *format, ...) {
    if (ruling->outcome == OUTCOME_REJECTED)
        return false;
    va_list values;
    va_start(values, format);
    ruling->reason = g_strdup_vprintf(format, values);
    va_end(values);
    ruling->outcome = OUTCOME_REJECTED;
    ruling->step = (uint32_t)step + 1;
    ruling->line = line;
    return false;
}

static bool leave_undecided(struct ruling *ruling, const char *reason) {
    ruling->outcome = OUTCOME_UNDECIDED;
    ruling->step = ruling->line = 0;
    text_replace(&ruling->reason, reason);
    return false;
}

static char *describe_value(const Design *design, const struct variable *variable, scalar value) {
    GString *text = g_string_new(NULL);
    design_append_value(design, variable, value, text);
    return g_string_free(text, false);
}

static bool blame_constraint(struct ruling *ruling, Stepper *stepper, size_t step) {
    const Design *design = stepper_design(stepper);
    const struct relation *relation = step > 0 ? &design->step : &design->start;
    const scalar *row = trace_row(&ruling->trace, step);
    const scalar *values = stepper_evaluate(
        stepper, step > 0 ? trace_row(&ruling->trace, step - 1) : NULL, row, &relation->cone);
    const struct constraint *broken = relation->constraints.items;
    for (size_t i = relation->constraints.count; i-- > 0;)
        if (values[relation->constraints.items[i].term] == false ||
            (values[relation->constraints.items[i].term] == UNDEFINED &&
             values[broken->term] != false))
            broken = &relation->constraints.items[i];
    if (broken->variable == NONE)
        return ruling_reject(ruling, step, broken->line, "The constraint does not allow this %s.",
                             step > 0 ? "step" : "first state");
    const struct variable *variable = &design->variables.items[broken->variable];
    g_autofree char *value = describe_value(design, variable, row[broken->variable]);
    return ruling_reject(ruling, step, broken->line, "%s cannot %s %s here.", variable->name,
                         step > 0 ? "be" : "start as", value);
}

static bool check_step(struct ruling *ruling, Stepper *stepper, size_t step, Budget *budget,
                       bool *has_guessed) {
    const Design *design = stepper_design(stepper);
    scalar *row = trace_row(&ruling->trace, step);
    for (size_t i = 0; i < design->variables.count; i++) {
        const struct variable *variable = &design->variables.items[i];
        *has_guessed |= row[i] == UNDEFINED && (step > 0 || !variable->is_input);
        if (row[i] != UNDEFINED && spans_position(&variable->domain, row[i], row[i]) < 0) {
            g_autofree char *value = describe_value(design, variable, row[i]);
            return ruling_reject(ruling, step, variable->line, "%s is outside the type of %s.",
                                 value, variable->name);
        }
    }
    budget->work += (int64_t)(8 * (design->circuit.terms.count + design->variables.count));
    stepper_begin(stepper, step > 0 ? trace_row(&ruling->trace, step - 1) : NULL, row, NULL);
    const scalar *whole = stepper_next(stepper, budget);
    if (!whole)
        return stepper_is_done(stepper) ? blame_constraint(ruling, stepper, step)
                                        : leave_undecided(ruling, "The replay was stopped.");
    memcpy(row, whole, design->variables.count * sizeof *row);
    return true;
}

// Why none of the marked loops makes a counterexample, from the least telling to the most.
enum loop_flaw {
    LOOP_ABSENT,
    LOOP_OPEN,
    LOOP_UNFAIR,
    LOOP_HARMLESS,
    LOOP_FLAWLESS,
};

static enum loop_flaw check_loops(Trace *trace, const Design *design, const Goal *goal,
                                  uint32_t *unfairness) {
    enum loop_flaw best = LOOP_ABSENT;
    size_t end = trace->length - 1;
    for (size_t i = 0; i < trace->loops.count && best != LOOP_FLAWLESS; i++) {
        uint32_t loop = trace->loops.items[i];
        bool closes =
            loop < end && rows_share_state(design, trace_row(trace, loop), trace_last(trace));
        uint32_t missed = closes ? trace_unfairness(trace, design, goal->kind, loop, end) : NONE;
        enum loop_flaw flaw = !closes                                       ? LOOP_OPEN
                              : missed != NONE                              ? LOOP_UNFAIR
                              : trace_shows_looping(trace, goal, loop, end) ? LOOP_FLAWLESS
                                                                            : LOOP_HARMLESS;
        *unfairness = MIN(*unfairness, missed);
        best = MAX(best, flaw);
        if (flaw == LOOP_FLAWLESS) {
            trace->loops.items[0] = loop;
            trace->loops.count = 1;
        }
    }
    return best;
}

static bool check_violation(struct ruling *ruling, const struct spec *spec, const Design *design,
                            Budget *budget) {
    Trace *trace = &ruling->trace;
    const Goal *goal = &spec->violation;
    size_t last = trace->length - 1;
    uint32_t unfairness = NONE;
    enum loop_flaw flaw = check_loops(trace, design, goal, &unfairness);
    size_t enough = trace_shortest_proof(trace, goal);
    if (flaw == LOOP_FLAWLESS)
        return true;
    if (flaw == LOOP_OPEN)
        return ruling_reject(ruling, last, spec->line,
                             "The last state does not repeat the one at which the loop starts.");
    enum truth goes_on =
        enough > 0 ? search_goes_on(design, trace_row(trace, enough - 1), spec->kind, budget)
                   : TRUTH_FALSE;
    if (goes_on != TRUTH_FALSE)
        return goes_on == TRUTH_TRUE ||
               leave_undecided(
                   ruling,
                   "The path violates it, but no fair way to go on forever was found in time.");
    if (goal_needs_all(goal))
        return leave_undecided(
            ruling,
            "The path is possible, but the violation concerns all paths, so one cannot show it.");
    if (goal->may_need_tree)
        return leave_undecided(
            ruling, "The path is possible, but the violation may need several paths to show it.");
    if (goal->has_choice || (spec->kind == FORM_INVARSPEC && goal->reads_step))
        return leave_undecided(ruling, "The path is possible, but stops short of the violation.");
    if (enough > 0)
        return ruling_reject(ruling, enough - 1, spec->line,
                             "No fair path goes on forever from this state.");
    if (flaw == LOOP_UNFAIR)
        return ruling_reject(ruling, last, design->fact_lines.items[unfairness],
                             "The loop is not fair.");
    return ruling_reject(ruling, last, spec->line,
                         "The path is possible, but does not violate the specification.");
}

void replay(struct ruling *ruling, const struct spec *spec, Stepper *stepper,
            struct progress *progress) {
    if (ruling->trace.length == 0 || ruling->outcome == OUTCOME_REJECTED)
        return;
    Budget budget = budget_of_work(SECONDS_TO_SEARCH, progress);
    bool has_guessed = false;
    bool relies_on_guess = false;
    ruling->is_path = true;
    for (size_t step = 0; ruling->is_path && step < ruling->trace.length; step++) {
        relies_on_guess = has_guessed;
        ruling->is_path = check_step(ruling, stepper, step, &budget, &has_guessed);
    }
    if (ruling->is_path) {
        relies_on_guess = has_guessed;
        trace_observe(&ruling->trace, stepper, 0);
    }
    if (ruling->is_path && check_violation(ruling, spec, stepper_design(stepper), &budget))
        ruling->outcome = OUTCOME_CONFIRMED;
    else if (relies_on_guess && ruling->outcome == OUTCOME_REJECTED)
        leave_undecided(
            ruling,
            "The trace leaves out values, and those tried in their place do not confirm it.");
}
