// A path through a design: rows of values, as the stepper gives them.
#pragma once

#include "smv/stepper.h"

typedef struct trace {
    size_t width, words; // of a row, and of its facts
    size_t length;
    scalar *rows;
    uint64_t *facts; // of each state and the step that leaves it, once observed
    size_t capacity;
    index_vec loops; // states that the last one is said to repeat
} Trace;

static inline Trace trace_new(const Design *design) {
    return (Trace){.width = design->variables.count, .words = fact_words(design)};
}

Trace trace_copy(const Trace *trace, size_t length);
void trace_clear(Trace *trace);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trace, trace_clear)

static inline scalar *trace_row(const Trace *trace, size_t step) {
    return trace->rows + step * trace->width;
}

static inline const scalar *trace_last(const Trace *trace) {
    return trace->length > 0 ? trace_row(trace, trace->length - 1) : NULL;
}

// Appends a copy of the row, or with NULL one that repeats the last or is all undefined.
scalar *trace_append(Trace *trace, const scalar *row);

// Works out the facts from a step on.
void trace_observe(Trace *trace, Stepper *stepper, size_t first);

bool rows_share_state(const Design *design, const scalar *first, const scalar *second);

// The first fairness condition that the cycle from `loop` to `end` misses, as a fact; or NONE.
uint32_t trace_unfairness(const Trace *trace, const Design *design, enum form kind, size_t loop,
                          size_t end);

// Whether the path shows the goal when the state `end` goes back to `loop`.
bool trace_shows_looping(const Trace *trace, const Goal *goal, size_t loop, size_t end);

// How many states show the goal however the path goes on; 0 if not even all do.
size_t trace_shortest_proof(const Trace *trace, const Goal *goal);

// As NuSMV prints it, with only the changes.
void trace_append_text(const Trace *trace, const Design *design, unsigned number, GString *text);
