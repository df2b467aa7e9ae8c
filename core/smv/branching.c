#include "smv/branching.h"

#include "base/bitset.h"

// Sets are a truth for each state, and hold only states from which a fair path starts.
struct labelling {
    const Arena *arena;
    struct fairness fairness;
    uint32_t *entering, *sources; // state s has the sources from entering[s] up to entering[s + 1]
    bool *fair;
    GPtrArray *sets;
};

static bool *new_set(const struct labelling *labelling) {
    g_ptr_array_add(labelling->sets, g_new0(bool, labelling->arena->node_count + 1));
    return labelling->sets->pdata[labelling->sets->len - 1];
}

static void list_sources(struct labelling *labelling) {
    const Arena *arena = labelling->arena;
    VEC_EACH(move, &arena->moves)
        labelling->entering[move->to]++;
    for (uint32_t state = 0; state < arena->node_count; state++)
        labelling->entering[state + 1] += labelling->entering[state];
    for (uint32_t state = 0; state < arena->node_count; state++)
        for (uint32_t move = arena_first(arena, state); move < arena_end(arena, state); move++)
            labelling->sources[--labelling->entering[arena->moves.items[move].to]] = state;
}

// Adds the states that reach the set through `way`, or through any states with NULL.
static void spread(const struct labelling *labelling, bool *set, const bool *way) {
    g_auto(index_vec) queue = {0};
    for (uint32_t state = 0; state < labelling->arena->node_count; state++)
        if (set[state])
            VEC_PUSH(&queue, state);
    for (size_t i = 0; i < queue.count; i++)
        for (uint32_t at = labelling->entering[queue.items[i]];
             at < labelling->entering[queue.items[i] + 1]; at++) {
            uint32_t source = labelling->sources[at];
            if (!set[source] && (!way || way[source])) {
                set[source] = true;
                VEC_PUSH(&queue, source);
            }
        }
}

static void add_cycles(const struct labelling *labelling, bool *set, const bool *inside) {
    g_auto(Cycles) cycles = cycles_find(labelling->arena, labelling->fairness, inside);
    for (uint32_t state = 0; state < labelling->arena->node_count; state++)
        set[state] |= cycles.components[state] != NONE;
}

static bool *complement(const struct labelling *labelling, const bool *set, bool *rest) {
    for (uint32_t state = 0; state < labelling->arena->node_count; state++)
        rest[state] = labelling->fair[state] && !set[state];
    return rest;
}

static void label_some_path(const struct labelling *labelling, enum goal_kind kind,
                            const bool *first, const bool *second, bool *set) {
    const Arena *arena = labelling->arena;
    for (uint32_t state = 0; state < arena->node_count; state++) {
        set[state] = kind == GOAL_UNTIL ? second[state]
                     : kind == GOAL_OR  ? first[state] || second[state]
                                        : kind != GOAL_NEXT && first[state] && second[state];
        for (uint32_t move = arena_first(arena, state);
             kind == GOAL_NEXT && move < arena_end(arena, state); move++)
            set[state] |= first[arena->moves.items[move].to];
    }
    if (kind == GOAL_RELEASE)
        add_cycles(labelling, set, second);
    if (kind >= GOAL_UNTIL)
        spread(labelling, set, kind == GOAL_UNTIL ? first : second);
}

static void label(const struct labelling *labelling, const Space *space,
                  const struct subgoal *part) {
    uint32_t count = labelling->arena->node_count;
    bool *set = new_set(labelling);
    for (uint32_t state = 0; part->kind == GOAL_FACT && state < count; state++)
        set[state] =
            labelling->fair[state] &&
            bitset_has(tuples_row(&space->arena.marks, space->own_marks.items[state]), part->first);
    if (part->kind == GOAL_FACT)
        return;
    const bool *first = labelling->sets->pdata[part->first];
    const bool *second = labelling->sets->pdata[part->second];
    if (!part->on_all_paths) {
        label_some_path(labelling, part->kind, first, second, set);
        return;
    }
    g_autofree bool *not_first = complement(labelling, first, g_new(bool, count));
    g_autofree bool *not_second = complement(labelling, second, g_new(bool, count));
    label_some_path(labelling,
                    part->kind == GOAL_NEXT    ? GOAL_NEXT
                    : part->kind == GOAL_UNTIL ? GOAL_RELEASE
                                               : GOAL_UNTIL,
                    not_first, not_second, set);
    complement(labelling, set, set);
}

enum truth branching_search(const Space *space, const Goal *goal, Budget *budget, Route *route) {
    const Arena *arena = &space->arena;
    const Design *design = stepper_design(space->stepper);
    g_autofree uint32_t *entering = g_new0(uint32_t, arena->node_count + 1);
    g_autofree uint32_t *sources = g_new(uint32_t, arena->moves.count + 1);
    g_autofree bool *fair = g_new0(bool, arena->node_count + 1);
    g_autoptr(GPtrArray) sets = g_ptr_array_new_with_free_func(g_free);
    struct labelling labelling = {arena, {design->justice_count, 0}, entering, sources, fair, sets};
    list_sources(&labelling);
    add_cycles(&labelling, fair, NULL);
    spread(&labelling, fair, NULL);
    VEC_EACH(part, &goal->parts) {
        if (!budget_spend(budget, arena->node_count + arena->moves.count))
            return TRUTH_UNKNOWN;
        label(&labelling, space, part);
    }
    uint32_t state = 0;
    while (state < arena->start_count && !((bool *)sets->pdata[sets->len - 1])[state])
        state++;
    if (state == arena->start_count)
        return TRUTH_FALSE;
    const struct subgoal *whole = VEC_LAST(&goal->parts);
    const struct subgoal *way =
        whole->kind == GOAL_UNTIL && !whole->on_all_paths ? &goal->parts.items[whole->first] : NULL;
    if (way && way->kind == GOAL_FACT && design->facts.items[way->first] == TERM_TRUE)
        for (state = 0; !((bool *)sets->pdata[whole->second])[state];)
            state++;
    *route = route_to(arena, state);
    return TRUTH_TRUE;
}
