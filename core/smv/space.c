#include "smv/space.h"

enum {
    MOST_BYTES = 256 << 20, // with the room to grow and the searches' own, about a gigabyte
    WORK_OF_A_MOVE = 60,
};

static unsigned bits_of(const struct variable *variable) {
    uint64_t highest = (uint64_t)(spans_size(&variable->domain) - 1);
    return variable->is_input ? 0 : 64 - (unsigned)__builtin_clzll(highest | 1);
}

// Each value is stored as its position in its type, and never across two words.
static size_t place(size_t *used, unsigned bits) {
    *used += *used % 64 + bits > 64 ? 64 - *used % 64 : 0;
    return (*used += bits) - bits;
}

static uint32_t add_state(Space *space, const scalar *row) {
    const Design *design = stepper_design(space->stepper);
    memset(space->buffer, 0, space->states.width * sizeof *space->buffer);
    size_t used = 0;
    for (size_t i = 0; i < design->variables.count; i++) {
        const struct variable *variable = &design->variables.items[i];
        size_t at = place(&used, bits_of(variable));
        if (!variable->is_input)
            space->buffer[at / 64] |= (uint64_t)spans_position(&variable->domain, row[i], row[i])
                                      << at % 64;
    }
    uint32_t state = tuples_add(&space->states, space->buffer);
    if (state == space->arena.node_count) {
        stepper_observe(space->stepper, row, NULL, space->buffer);
        VEC_PUSH(&space->own_marks, tuples_add(&space->arena.marks, space->buffer));
        space->arena.node_count++;
    }
    return state;
}

static void unpack(const Space *space, uint32_t state, scalar *row) {
    const Design *design = stepper_design(space->stepper);
    size_t used = 0;
    for (size_t i = 0; i < design->variables.count; i++) {
        const struct variable *variable = &design->variables.items[i];
        unsigned bits = bits_of(variable);
        size_t at = place(&used, bits);
        row[i] = variable->is_input
                     ? UNDEFINED
                     : spans_member(&variable->domain,
                                    tuples_row(&space->states, state)[at / 64] >> at % 64 &
                                        UINT64_MAX >> (64 - bits));
    }
}

Space *space_new(const Design *design, const scalar *start) {
    size_t used = 0;
    VEC_EACH(variable, &design->variables)
        place(&used, bits_of(variable));
    Space *space = g_new(Space, 1);
    *space = (Space){.arena.marks.width = fact_words(design),
                     .states.width = used / 64 + 1,
                     .has_all_starts = start != NULL,
                     .stepper = stepper_new(design),
                     .row = g_new(scalar, design->variables.count + 1),
                     .buffer = g_new(uint64_t, used / 64 + 1 + fact_words(design))};
    space->arena.start_count = start ? add_state(space, start) + 1 : 0;
    return space;
}

void space_free(Space *space) {
    if (!space)
        return;
    arena_clear(&space->arena);
    VEC_FREE(&space->own_marks);
    tuples_clear(&space->states);
    stepper_free(space->stepper);
    g_free(space->row);
    g_free(space->buffer);
    g_free(space);
}

static int compare_moves(const void *first, const void *second) {
    const struct move *one = first;
    const struct move *other = second;
    return one->to != other->to ? ORDER(one->to, other->to) : ORDER(one->marks, other->marks);
}

// Steps that differ only in inputs of which no fact speaks are one move.
static void close_state(Arena *arena) {
    size_t first = arena_first(arena, (uint32_t)arena->ends.count);
    size_t end = arena->moves.count;
    if (end > first)
        vec_sort(arena->moves.items + first, end - first, sizeof(struct move), compare_moves);
    arena->moves.count = first;
    for (size_t i = first; i < end; i++)
        if (i == first || compare_moves(&arena->moves.items[i], VEC_LAST(&arena->moves)) != 0)
            arena->moves.items[arena->moves.count++] = arena->moves.items[i];
    VEC_PUSH(&arena->ends, (uint32_t)arena->moves.count);
}

static size_t bytes_of(const Space *space) {
    return sizeof(uint64_t) *
           (space->states.count * (space->states.width + 3) + space->arena.moves.count +
            space->arena.marks.count * space->arena.marks.width);
}

void space_grow(Space *space, Budget *budget) {
    Arena *arena = &space->arena;
    while (!space_is_whole(space) && bytes_of(space) < MOST_BYTES &&
           budget_spend(budget, WORK_OF_A_MOVE)) {
        if (!space->is_stepping && space->has_all_starts)
            unpack(space, (uint32_t)arena->ends.count, space->row);
        if (!space->is_stepping)
            stepper_begin(space->stepper, space->has_all_starts ? space->row : NULL, NULL, NULL);
        const scalar *row = stepper_next(space->stepper, budget);
        space->is_stepping = row || !stepper_is_done(space->stepper);
        if (row && space->has_all_starts) {
            uint32_t to = add_state(space, row);
            stepper_observe(space->stepper, space->row, row, space->buffer);
            VEC_PUSH(&arena->moves, (struct move){to, tuples_add(&arena->marks, space->buffer)});
        } else if (row) {
            add_state(space, row);
            arena->start_count = arena->node_count;
        } else if (!space->is_stepping && space->has_all_starts) {
            close_state(arena);
        } else if (!space->is_stepping) {
            space->has_all_starts = true;
        }
    }
}

// Inputs are not stored, so each step is found again.
void space_follow(const Space *space, const Route *route, Stepper *stepper, Trace *trace) {
    g_autofree scalar *wanted = g_new(scalar, trace->width + 1);
    g_autofree uint64_t *facts = g_new(uint64_t, trace->words);
    Budget unbounded = {.work = INT64_MAX};
    trace_clear(trace);
    unpack(space, route->start, trace_append(trace, NULL));
    VEC_EACH(number, &route->moves) {
        struct move move = space->arena.moves.items[*number];
        unpack(space, move.to, wanted);
        stepper_begin(stepper, trace_last(trace), wanted, NULL);
        const scalar *row = NULL;
        do
            stepper_observe(stepper, trace_last(trace), row = stepper_next(stepper, &unbounded),
                            facts);
        while (row && tuples_find(&space->arena.marks, facts) != move.marks);
        trace_append(trace, row);
    }
    if (route->loop != NONE)
        VEC_PUSH(&trace->loops, route->loop);
    trace_observe(trace, stepper, 0);
}
