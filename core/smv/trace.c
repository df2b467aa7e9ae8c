#include "smv/trace.h"

#include "base/bitset.h"

Trace trace_copy(const Trace *trace, size_t length) {
    Trace copy = {trace->width, trace->words, .length = 0};
    for (size_t step = 0; step < length; step++) {
        trace_append(&copy, trace_row(trace, step));
        memcpy(copy.facts + step * copy.words, trace->facts + step * copy.words,
               copy.words * sizeof *copy.facts);
    }
    VEC_EACH(loop, &trace->loops)
        if (length == trace->length)
            VEC_PUSH(&copy.loops, *loop);
    return copy;
}

void trace_clear(Trace *trace) {
    g_free(trace->rows);
    g_free(trace->facts);
    VEC_FREE(&trace->loops);
    *trace = (Trace){trace->width, trace->words, .length = 0};
}

scalar *trace_append(Trace *trace, const scalar *row) {
    if (trace->length == trace->capacity) {
        trace->capacity = MAX(trace->capacity * 2, 4);
        trace->rows = g_renew(scalar, trace->rows, trace->capacity * trace->width + 1);
        trace->facts = g_renew(uint64_t, trace->facts, trace->capacity * trace->words);
    }
    row = row ? row : trace_last(trace);
    memset(trace->facts + trace->length * trace->words, 0, trace->words * sizeof *trace->facts);
    scalar *own = trace_row(trace, trace->length++);
    for (size_t i = 0; i < trace->width; i++)
        own[i] = row ? row[i] : UNDEFINED;
    return own;
}

void trace_observe(Trace *trace, Stepper *stepper, size_t first) {
    for (size_t step = first; step < trace->length; step++)
        stepper_observe(stepper, trace_row(trace, step),
                        step + 1 < trace->length ? trace_row(trace, step + 1) : NULL,
                        trace->facts + step * trace->words);
}

bool rows_share_state(const Design *design, const scalar *first, const scalar *second) {
    for (size_t i = 0; i < design->variables.count; i++)
        if (first[i] != second[i] && !design->variables.items[i].is_input)
            return false;
    return true;
}

static bool ever_holds(const Trace *trace, uint32_t fact, size_t first, size_t end) {
    while (first < end && !bitset_has(trace->facts + first * trace->words, fact))
        first++;
    return first < end;
}

uint32_t trace_unfairness(const Trace *trace, const Design *design, enum form kind, size_t loop,
                          size_t end) {
    uint32_t fact = 0;
    for (; fact < design->justice_count; fact++)
        if (!ever_holds(trace, fact, loop, end))
            return fact;
    for (; kind == FORM_LTLSPEC && fact < design->justice_count + 2 * design->compassion_count;
         fact += 2)
        if (ever_holds(trace, fact, loop, end) && !ever_holds(trace, fact + 1, loop, end))
            return fact;
    return NONE;
}

bool trace_shows_looping(const Trace *trace, const Goal *goal, size_t loop, size_t end) {
    return goal_holds(goal, (struct fact_rows){trace->facts, trace->words, end}, (uint32_t)loop);
}

size_t trace_shortest_proof(const Trace *trace, const Goal *goal) {
    size_t enough = trace->length;
    if (enough == 0 ||
        !goal_holds(goal, (struct fact_rows){trace->facts, trace->words, enough}, NONE))
        return 0;
    for (size_t too_few = 0; too_few + 1 < enough;) {
        size_t middle = (too_few + enough) / 2;
        *(goal_holds(goal, (struct fact_rows){trace->facts, trace->words, middle}, NONE)
              ? &enough
              : &too_few) = middle;
    }
    return MIN(enough + goal->reads_step, trace->length);
}

static void append_changes(const Trace *trace, const Design *design, size_t step, bool of_inputs,
                           GString *text) {
    for (size_t i = 0; i < trace->width; i++) {
        const struct variable *variable = &design->variables.items[i];
        scalar value = trace_row(trace, step)[i];
        if (variable->is_input != of_inputs ||
            value == (step > 0 ? trace_row(trace, step - 1)[i] : UNDEFINED))
            continue;
        g_string_append_printf(text, "    %s = ", variable->name);
        design_append_value(design, variable, value, text);
        g_string_append_c(text, '\n');
    }
}

void trace_append_text(const Trace *trace, const Design *design, unsigned number, GString *text) {
    bool has_inputs = false;
    VEC_EACH(variable, &design->variables)
        has_inputs |= variable->is_input;
    for (size_t step = 0; step < trace->length; step++) {
        if (step > 0 && has_inputs) {
            g_string_append_printf(text, "  -> Input: %u.%zu <-\n", number, step + 1);
            append_changes(trace, design, step, true, text);
        }
        if (indices_have(&trace->loops, (uint32_t)step))
            g_string_append(text, "  -- Loop starts here\n");
        g_string_append_printf(text, "  -> State: %u.%zu <-\n", number, step + 1);
        append_changes(trace, design, step, false, text);
    }
}
