#include "smv/tableau.h"

#include "base/bitset.h"

enum {
    MOST_MOVES = 16 << 20,
    WORK_OF_A_MOVE = 30,
};

// The bitsets of one way to meet the subgoals. The first two make a state of the tableau, where
// the bit after the last subgoal's says that the path has begun.
enum share {
    OWED_NEXT,
    REMEMBERED,
    PUT_OFF,
    OWED_NOW,
    SHARE_COUNT
};

struct tableau {
    const Space *space;
    const Goal *goal;
    Budget *budget;
    size_t words;
    struct fairness fairness;
    index_vec untils;

    Tuples states, questions; // a question is a state and a step's facts
    index_vec answer_ends;
    VEC(struct move) answers; // to states of the tableau

    Arena product;
    Tuples nodes;
    index_vec origins; // for each move of the product, that of the space

    uint8_t *truths; // of each subgoal, as far as the facts and the past decide it
    VEC(uint64_t) ways;
    index_vec positions; // for each way, the subgoals that it has yet to look at
};

static enum truth truth_of(bool holds) {
    return holds ? TRUTH_TRUE : TRUTH_FALSE;
}

static enum truth both(enum truth one, enum truth other) {
    return one == TRUTH_FALSE || other == TRUTH_FALSE ? TRUTH_FALSE
           : one == other                             ? one
                                                      : TRUTH_UNKNOWN;
}

static enum truth either(enum truth one, enum truth other) {
    return one == TRUTH_TRUE || other == TRUTH_TRUE ? TRUTH_TRUE
           : one == other                           ? one
                                                    : TRUTH_UNKNOWN;
}

static bool held_before(const struct tableau *tableau, const uint64_t *remembered,
                        uint32_t number) {
    enum goal_kind kind = tableau->goal->parts.items[number].kind;
    return bitset_has(remembered, number) ||
           ((kind == GOAL_WEAK_YESTERDAY || kind == GOAL_TRIGGERED) &&
            !bitset_has(remembered, tableau->goal->parts.count));
}

static enum truth decide(const struct tableau *tableau, uint32_t number, const uint64_t *remembered,
                         const uint64_t *facts) {
    const struct subgoal *part = &tableau->goal->parts.items[number];
    if (part->kind == GOAL_FACT || part->needs_all)
        return truth_of(!part->needs_all && bitset_has(facts, part->first));
    enum truth first = tableau->truths[part->first];
    enum truth second = tableau->truths[part->second];
    enum truth beyond = part->kind >= GOAL_YESTERDAY
                            ? truth_of(held_before(tableau, remembered, number))
                            : TRUTH_UNKNOWN;
    switch (part->kind) {
    case GOAL_AND:
        return both(first, second);
    case GOAL_OR:
        return either(first, second);
    case GOAL_UNTIL:
    case GOAL_SINCE:
        return either(second, both(first, beyond));
    case GOAL_RELEASE:
    case GOAL_TRIGGERED:
        return both(second, either(first, beyond));
    default:
        return beyond;
    }
}

static uint64_t *last_way(const struct tableau *tableau, enum share share) {
    return tableau->ways.items + tableau->ways.count - (SHARE_COUNT - share) * tableau->words;
}

// Leaves a copy of the last way below it, with `owed` added unless that is NONE.
static void fork_way(struct tableau *tableau, uint32_t owed) {
    uint32_t position = *VEC_LAST(&tableau->positions);
    size_t size = SHARE_COUNT * tableau->words;
    for (size_t i = 0; i < size; i++) {
        uint64_t word = tableau->ways.items[tableau->ways.count - size];
        VEC_PUSH(&tableau->ways, word);
    }
    if (owed != NONE)
        bitset_add(last_way(tableau, OWED_NOW) - size, owed);
    VEC_PUSH(&tableau->positions, position);
    budget_spend(tableau->budget, size + position);
}

// Meets an undecided subgoal in the last way, and forks where there is a choice.
static void meet(struct tableau *tableau, uint32_t number, const uint64_t *remembered) {
    const struct subgoal *part = &tableau->goal->parts.items[number];
    enum goal_kind kind = part->kind;
    bool is_past = kind >= GOAL_SINCE;
    if (kind == GOAL_AND || kind == GOAL_RELEASE || kind == GOAL_TRIGGERED)
        bitset_add(last_way(tableau, OWED_NOW), part->second);
    if (kind == GOAL_OR || kind == GOAL_UNTIL || kind == GOAL_SINCE) {
        if (tableau->truths[part->first] == TRUTH_FALSE ||
            (is_past && !held_before(tableau, remembered, number))) {
            bitset_add(last_way(tableau, OWED_NOW), part->second);
            return;
        }
        if (tableau->truths[part->second] != TRUTH_FALSE)
            fork_way(tableau, part->second);
    }
    if (kind == GOAL_RELEASE && tableau->truths[part->first] == TRUTH_UNKNOWN)
        fork_way(tableau, part->first);
    bool goes_on =
        kind == GOAL_RELEASE ? tableau->truths[part->first] != TRUTH_TRUE : kind == GOAL_UNTIL;
    if (kind == GOAL_NEXT || goes_on)
        bitset_add(last_way(tableau, OWED_NEXT), goes_on ? number : part->first);
    if (kind == GOAL_UNTIL)
        bitset_add(last_way(tableau, PUT_OFF), number);
    if (kind != GOAL_NEXT && kind != GOAL_RELEASE &&
        !(kind == GOAL_TRIGGERED && held_before(tableau, remembered, number)))
        bitset_add(last_way(tableau, OWED_NOW), part->first);
}

// A later step can rely on the past only if this one vouches for it. Each subgoal takes two
// positions: one to decide on that, and one to be met.
static void vouch(struct tableau *tableau, uint32_t number) {
    const struct subgoal *part = &tableau->goal->parts.items[number];
    uint32_t vouched = part->kind < GOAL_SINCE ? part->first : number;
    if (part->kind < GOAL_YESTERDAY || tableau->truths[vouched] == TRUTH_FALSE)
        return;
    if (tableau->truths[vouched] == TRUTH_UNKNOWN)
        fork_way(tableau, NONE);
    bitset_add(last_way(tableau, REMEMBERED), number);
    bitset_add(last_way(tableau, OWED_NOW), vouched);
}

// The marks are the untils that are not put off, and then the design's conditions of fairness.
static void add_answer(struct tableau *tableau, const uint64_t *facts) {
    g_autofree uint64_t *marks = g_new0(uint64_t, tableau->product.marks.width);
    for (size_t mark = 0; mark < tableau->fairness.required + 2 * tableau->fairness.pairs; mark++)
        if (mark < tableau->untils.count
                ? !bitset_has(last_way(tableau, PUT_OFF), tableau->untils.items[mark])
                : bitset_has(facts, mark - tableau->untils.count))
            bitset_add(marks, mark);
    VEC_PUSH(&tableau->answers,
             (struct move){tuples_add(&tableau->states, last_way(tableau, OWED_NEXT)),
                           tuples_add(&tableau->product.marks, marks)});
}

static void expand(struct tableau *tableau, uint32_t state, const uint64_t *facts) {
    size_t words = tableau->words;
    uint32_t count = (uint32_t)tableau->goal->parts.count;
    g_autofree uint64_t *owed =
        g_memdup2(tuples_row(&tableau->states, state), 2 * words * sizeof *owed);
    for (uint32_t number = 0; number < count; number++)
        tableau->truths[number] = decide(tableau, number, owed + words, facts);
    tableau->ways.count = tableau->positions.count = 0;
    for (size_t i = 0; i < SHARE_COUNT * words; i++)
        VEC_PUSH(&tableau->ways, i / words == OWED_NOW ? owed[i % words] : 0);
    if (tableau->goal->past_depth > 0)
        bitset_add(last_way(tableau, REMEMBERED), count);
    VEC_PUSH(&tableau->positions, 2 * count);
    while (tableau->positions.count > 0 && tableau->answers.count < MOST_MOVES &&
           budget_spend(tableau->budget, 8 * (size_t)count + WORK_OF_A_MOVE)) {
        bool is_possible = true;
        while (is_possible && *VEC_LAST(&tableau->positions) > 0) {
            uint32_t position = --*VEC_LAST(&tableau->positions);
            bool is_owed =
                position % 2 == 0 && bitset_has(last_way(tableau, OWED_NOW), position / 2);
            is_possible = !is_owed || tableau->truths[position / 2] != TRUTH_FALSE;
            if (position % 2)
                vouch(tableau, position / 2);
            else if (is_owed && tableau->truths[position / 2] == TRUTH_UNKNOWN)
                meet(tableau, position / 2, owed + words);
        }
        if (is_possible)
            add_answer(tableau, facts);
        tableau->ways.count -= SHARE_COUNT * words;
        tableau->positions.count--;
    }
}

// The range of the answers.
static uint32_t ask(struct tableau *tableau, uint32_t state, uint32_t marks, uint32_t *end) {
    uint32_t question = tuples_add(&tableau->questions, &(uint64_t){(uint64_t)state << 32 | marks});
    if (question == tableau->answer_ends.count) {
        expand(tableau, state, tuples_row(&tableau->space->arena.marks, marks));
        VEC_PUSH(&tableau->answer_ends, (uint32_t)tableau->answers.count);
    }
    *end = tableau->answer_ends.items[question];
    return question > 0 ? tableau->answer_ends.items[question - 1] : 0;
}

static bool owes_nothing(const struct tableau *tableau, uint32_t state) {
    for (size_t i = 0; i < tableau->words; i++)
        if (tuples_row(&tableau->states, state)[i])
            return false;
    return true;
}

static uint32_t add_node(struct tableau *tableau, uint32_t own, uint32_t state) {
    uint32_t node = tuples_add(&tableau->nodes, &(uint64_t){(uint64_t)own << 32 | state});
    tableau->product.node_count = tableau->nodes.count;
    return node;
}

// True, and leaves it unopened, if a prefix is sought and the node ends one.
static bool open_node(struct tableau *tableau, uint32_t node, unsigned sought) {
    const Arena *arena = &tableau->space->arena;
    uint32_t own = (uint32_t)(*tuples_row(&tableau->nodes, node) >> 32);
    uint32_t state = (uint32_t)*tuples_row(&tableau->nodes, node);
    uint32_t end = 0;
    for (uint32_t i = sought & SEEK_PREFIX
                          ? ask(tableau, own, tableau->space->own_marks.items[state], &end)
                          : 0;
         i < end; i++)
        if (owes_nothing(tableau, tableau->answers.items[i].to))
            return true;
    for (uint32_t move = arena_first(arena, state); move < arena_end(arena, state); move++)
        for (uint32_t i = ask(tableau, own, arena->moves.items[move].marks, &end);
             i < end && tableau->origins.count < MOST_MOVES; i++) {
            struct move answer = tableau->answers.items[i];
            VEC_PUSH(&tableau->product.moves,
                     (struct move){add_node(tableau, answer.to, arena->moves.items[move].to),
                                   answer.marks});
            VEC_PUSH(&tableau->origins, move);
            budget_spend(tableau->budget, WORK_OF_A_MOVE);
        }
    VEC_PUSH(&tableau->product.ends, (uint32_t)tableau->product.moves.count);
    return false;
}

static bool find_lasso(const struct tableau *tableau, Route *route) {
    g_auto(Cycles) cycles = cycles_find(&tableau->product, tableau->fairness, NULL);
    for (uint32_t node = 0; node < tableau->product.node_count; node++)
        if (cycles.components[node] != NONE) {
            *route = route_to(&tableau->product, node);
            route->loop = (uint32_t)route->moves.count;
            cycles_go_round(&cycles, &tableau->product, tableau->fairness, node, &route->moves);
            return true;
        }
    return false;
}

static enum truth explore(struct tableau *tableau, unsigned sought, Route *route) {
    g_autofree uint64_t *first = g_new0(uint64_t, 2 * tableau->words);
    bitset_add(first, tableau->goal->parts.count - 1);
    tuples_add(&tableau->states, first);
    Arena *product = &tableau->product;
    while (product->start_count < tableau->space->arena.start_count &&
           budget_spend(tableau->budget, WORK_OF_A_MOVE))
        add_node(tableau, 0, product->start_count++);
    bool is_cut_short = false;
    for (uint32_t node = 0;
         !(is_cut_short = !budget_spend(tableau->budget, WORK_OF_A_MOVE) ||
                          MAX(tableau->origins.count, tableau->answers.count) >= MOST_MOVES) &&
         node < product->node_count;
         node++)
        if (open_node(tableau, node, sought)) {
            *route = route_to(product, node);
            return TRUTH_TRUE;
        }
    if (sought & SEEK_LASSO && find_lasso(tableau, route))
        return TRUTH_TRUE;
    return is_cut_short || !space_is_whole(tableau->space) ? TRUTH_UNKNOWN : TRUTH_FALSE;
}

enum truth tableau_search(const Space *space, const Goal *goal, unsigned sought, Budget *budget,
                          Route *route) {
    const Design *design = stepper_design(space->stepper);
    struct tableau tableau = {space,
                              goal,
                              budget,
                              bitset_words(goal->parts.count + 1),
                              .questions.width = 1,
                              .nodes.width = 1,
                              .truths = g_new(uint8_t, goal->parts.count)};
    for (uint32_t number = 0; number < goal->parts.count; number++)
        if (goal->parts.items[number].kind == GOAL_UNTIL)
            VEC_PUSH(&tableau.untils, number);
    tableau.fairness = (struct fairness){(uint32_t)tableau.untils.count + design->justice_count,
                                         goal->kind == FORM_LTLSPEC ? design->compassion_count : 0};
    tableau.states.width = 2 * tableau.words;
    tableau.product.marks.width = (tableau.fairness.required + 2 * tableau.fairness.pairs) / 64 + 1;
    enum truth found = explore(&tableau, sought, route);
    for (size_t i = 0; found == TRUTH_TRUE && i < route->moves.count; i++)
        route->moves.items[i] = tableau.origins.items[route->moves.items[i]];
    VEC_FREE(&tableau.untils);
    tuples_clear(&tableau.states);
    tuples_clear(&tableau.questions);
    VEC_FREE(&tableau.answer_ends);
    VEC_FREE(&tableau.answers);
    arena_clear(&tableau.product);
    tuples_clear(&tableau.nodes);
    VEC_FREE(&tableau.origins);
    g_free(tableau.truths);
    VEC_FREE(&tableau.ways);
    VEC_FREE(&tableau.positions);
    return found;
}
