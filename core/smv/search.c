#include "smv/search.h"

#include "smv/branching.h"
#include "smv/simulation.h"

enum {
    FIRST_TURN = 100 * 1000, // of work, and each turn is twice the last
    LONGEST_WALK_BITS = 14,
    SPACE_TO_WALKS = 3, // only the space can show that a specification holds
};

Search search_new(const Design *design, uint32_t seed, bool only_simulates) {
    return (Search){
        design, stepper_new(design), only_simulates ? NULL : space_new(design, NULL), {seed}, NULL};
}

Search search_from(const Design *design, const scalar *start) {
    return (Search){design, stepper_new(design), space_new(design, start), .start = start};
}

void search_clear(Search *search) {
    stepper_free(search->stepper);
    space_free(search->space);
}

bool search_check(const Search *search, GError **error) {
    return stepper_check(search->stepper, error) &&
           (!search->space || stepper_check(search->space->stepper, error));
}

static bool goes_on_within(const Trace *trace, const Design *design, enum form kind, int64_t work,
                           Budget *budget) {
    Budget share = budget_share(budget, work);
    enum truth found = search_goes_on(design, trace_last(trace), kind, &share);
    budget_settle(budget, &share);
    return found == TRUTH_TRUE;
}

bool trace_violates(Trace *trace, const Design *design, const Goal *goal, Budget *budget) {
    size_t enough = trace_shortest_proof(trace, goal);
    budget_spend(budget, trace->length * goal->parts.count);
    if (enough == 0)
        return goal->kind != FORM_INVARSPEC && trace_close_loop(trace, design, goal, true, budget);
    g_auto(Trace) prefix = trace_copy(trace, enough);
    if (!trace_close_loop(trace, design, goal, true, budget) &&
        !goes_on_within(&prefix, design, goal->kind, budget->work / 2, budget))
        return false;
    if (trace->length >= enough) {
        trace->length = enough;
        trace->loops.count = 0;
    }
    return true;
}

static bool walk(Search *search, const Goal *goal, unsigned sought, Budget *budget, Trace *trace) {
    while (budget_spend(budget, 100)) {
        trace->length = 0;
        if (search->start)
            trace_append(trace, search->start);
        simulate(trace, search->stepper, simulation_length(&search->random, LONGEST_WALK_BITS),
                 &search->random, budget);
        if (sought & SEEK_PREFIX ? trace_violates(trace, search->design, goal, budget)
                                 : trace_close_loop(trace, search->design, goal, true, budget))
            return true;
    }
    return false;
}

// A prefix is shorter than a lasso, but counts only if a fair path goes on from it.
static enum truth look_in_space(Search *search, const Goal *goal, unsigned sought, Budget *budget,
                                Trace *trace) {
    g_auto(Route) route = {0};
    enum truth found = tableau_search(search->space, goal, sought, budget, &route);
    if (found != TRUTH_TRUE)
        return found;
    space_follow(search->space, &route, search->stepper, trace);
    if (route.loop != NONE ||
        goes_on_within(trace, search->design, goal->kind, budget->work / 2, budget))
        return found;
    return look_in_space(search, goal, SEEK_LASSO, budget, trace);
}

static enum truth decide_on_whole(Search *search, const Goal *goal, unsigned sought, Budget *budget,
                                  Trace *trace) {
    g_auto(Route) route = {0};
    enum truth found =
        goal->may_need_tree ? branching_search(search->space, goal, budget, &route) : TRUTH_UNKNOWN;
    if (found == TRUTH_FALSE)
        return found;
    enum truth on_one_path =
        goal_needs_all(goal) ? TRUTH_FALSE : look_in_space(search, goal, sought, budget, trace);
    if (!goal->may_need_tree || on_one_path == TRUTH_TRUE)
        return on_one_path;
    if (found == TRUTH_TRUE)
        space_follow(search->space, &route, search->stepper, trace);
    return found;
}

// Whether the goal can be met.
static enum truth pursue(Search *search, const Goal *goal, unsigned sought, Budget *budget,
                         Trace *trace) {
    for (int64_t work = FIRST_TURN; budget_spend(budget, 0); work = MIN(2 * work, INT64_MAX / 16)) {
        Budget share = budget_share(budget, SPACE_TO_WALKS * work);
        if (search->space)
            space_grow(search->space, &share);
        budget_settle(budget, &share);
        if (search->space && space_is_whole(search->space))
            return decide_on_whole(search, goal, sought, budget, trace);
        if (goal_needs_all(goal) && share.work > 0)
            break;
        if (goal_needs_all(goal))
            continue;
        share = budget_share(budget, work);
        bool is_found =
            search->space && look_in_space(search, goal, sought, &share, trace) == TRUTH_TRUE;
        budget_settle(budget, &share);
        share = budget_share(budget, work);
        is_found = is_found || walk(search, goal, sought, &share, trace);
        budget_settle(budget, &share);
        if (is_found)
            return TRUTH_TRUE;
    }
    return TRUTH_UNKNOWN;
}

enum truth search_settle(Search *search, const struct spec *spec, Budget *budget, Trace *trace) {
    enum truth found = pursue(search, &spec->violation,
                              spec->kind == FORM_INVARSPEC ? SEEK_PREFIX : SEEK_PREFIX | SEEK_LASSO,
                              budget, trace);
    if (found == TRUTH_TRUE)
        return TRUTH_FALSE;
    trace_clear(trace);
    return found == TRUTH_FALSE ? TRUTH_TRUE : TRUTH_UNKNOWN;
}

enum truth search_goes_on(const Design *design, const scalar *row, enum form kind, Budget *budget) {
    if (kind == FORM_INVARSPEC ||
        (!design->may_get_stuck && design->justice_count + design->compassion_count == 0))
        return TRUTH_TRUE;
    struct subgoal anything = {GOAL_FACT, design->true_fact, .second = design->true_fact};
    g_auto(Search) search = search_from(design, row);
    g_auto(Trace) trace = trace_new(design);
    budget_spend(budget, design->circuit.terms.count);
    return pursue(&search, &(Goal){{&anything, 1, 1}, .kind = kind}, SEEK_LASSO, budget, &trace);
}
