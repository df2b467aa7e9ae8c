#include "smv/simulation.h"

#include "base/bitset.h"

enum {
    MOST_LOOPS_TRIED = 48,
    MOST_VALUES = 4 << 20, // in one trace
};

// Half of the walks repeat their choices after a while. Pure chance seldom returns to a state of
// a large design, and only such a return shows that something never happens.
void simulate(Trace *trace, Stepper *stepper, size_t length, struct random *random,
              Budget *budget) {
    size_t first = trace->length;
    uint64_t habit = random_bits(random);
    size_t period =
        habit % 2
            ? SIZE_MAX
            : 1 + random_below(random, 4 + 4 * (size_t)stepper_design(stepper)->justice_count);
    size_t settling = first + random_below(random, length / 2 + 1);
    while (trace->length < MIN(length, MOST_VALUES / (trace->width + 1) + 1)) {
        struct random choices = {
            bits_mix(habit + (trace->length < settling ? ~trace->length : trace->length % period))};
        stepper_begin(stepper, trace_last(trace), NULL, &choices);
        const scalar *row = stepper_next(stepper, budget);
        if (!row)
            break;
        trace_append(trace, row);
    }
    trace->loops.count = 0;
    trace_observe(trace, stepper, first - (first > 0));
}

size_t simulation_length(struct random *random, unsigned most_bits) {
    unsigned bits = 3 + (unsigned)__builtin_ctzll(random_bits(random) | UINT64_C(1) << 32);
    return (size_t)1 << MIN(bits, most_bits);
}

static uint64_t hash_state(const Design *design, const scalar *row) {
    uint64_t hash = 0;
    for (size_t i = 0; i < design->variables.count; i++)
        hash = design->variables.items[i].is_input ? hash : bits_mix(hash + (uint64_t)row[i] + 1);
    return hash;
}

// Each return to a state is tried as a cycle to its last visit and to its first.
bool trace_close_loop(Trace *trace, const Design *design, const Goal *goal, bool shows,
                      Budget *budget) {
    g_auto(Tuples) states = {.width = 1};
    g_autofree uint32_t *visits = indices_new(2 * trace->length);
    size_t tried = 0;
    for (size_t end = 0; end < trace->length && tried < MOST_LOOPS_TRIED; end++) {
        uint32_t *earlier =
            visits +
            2 * (size_t)tuples_add(&states, &(uint64_t){hash_state(design, trace_row(trace, end))});
        for (int i = 0; i < 1 + (earlier[0] != earlier[1]) && earlier[i] != NONE; i++) {
            budget_spend(budget, end - earlier[i]);
            if (trace_unfairness(trace, design, goal->kind, earlier[i], end) != NONE ||
                !rows_share_state(design, trace_row(trace, earlier[i]), trace_row(trace, end)))
                continue;
            tried++;
            budget_spend(budget, (end + 8) * goal->parts.count * (goal->past_depth + 1));
            if (trace_shows_looping(trace, goal, earlier[i], end) == shows) {
                trace->length = end + 1;
                trace->loops.count = 0;
                VEC_PUSH(&trace->loops, earlier[i]);
                return true;
            }
        }
        earlier[0] = (uint32_t)end;
        earlier[1] = MIN(earlier[1], earlier[0]);
    }
    return false;
}
