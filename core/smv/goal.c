#include "smv/goal.h"

#include "base/bitset.h"
#include "smv/design.h"

struct building {
    Goal *goal;
    Design *design;
    GHashTable *known; // subgoals, plus one, by term and sign
    index_vec past_depths;
    const char *problem;
    int depth;
};

static uint32_t add_part(struct building *building, struct subgoal part) {
    Goal *goal = building->goal;
    uint32_t depth = 0;
    if (part.kind != GOAL_FACT) {
        g_assert(building->past_depths.items && goal->parts.items);
        depth =
            MAX(building->past_depths.items[part.first], building->past_depths.items[part.second]);
        bool first_moves = goal->parts.items[part.first].kind != GOAL_FACT;
        bool second_moves = goal->parts.items[part.second].kind != GOAL_FACT;
        bool first_needs_all = goal->parts.items[part.first].needs_all;
        bool second_needs_all = goal->parts.items[part.second].needs_all;
        part.needs_all = part.on_all_paths || (part.kind == GOAL_AND && first_needs_all) ||
                         (second_needs_all && (part.kind != GOAL_OR || first_needs_all));
        goal->has_choice |= goal->kind == FORM_CTLSPEC &&
                            (part.kind == GOAL_OR || (part.kind == GOAL_AND && first_moves));
        goal->may_need_tree |=
            goal->kind == FORM_CTLSPEC &&
            (part.on_all_paths || (part.kind == GOAL_AND && first_moves && second_moves) ||
             (part.kind == GOAL_UNTIL && first_moves) ||
             (part.kind == GOAL_RELEASE && (first_moves || second_moves)));
    }
    goal->past_depth = depth + (part.kind >= GOAL_YESTERDAY);
    VEC_PUSH(&building->past_depths, goal->past_depth);
    VEC_PUSH(&goal->parts, part);
    return (uint32_t)goal->parts.count - 1;
}

static uint32_t add_fact(struct building *building, uint32_t term) {
    Design *design = building->design;
    uint32_t number =
        GPOINTER_TO_UINT(g_hash_table_lookup(design->fact_numbers, GUINT_TO_POINTER(term)));
    if (number == 0) {
        VEC_PUSH(&design->facts, term);
        number = (uint32_t)design->facts.count;
        g_hash_table_insert(design->fact_numbers, GUINT_TO_POINTER(term), GUINT_TO_POINTER(number));
    }
    building->goal->reads_step |=
        (circuit_term(&design->circuit, term)->traits & (READS_INPUT | READS_NEXT)) != 0;
    return add_part(building, (struct subgoal){GOAL_FACT, number - 1, .second = number - 1});
}

static uint32_t convert(struct building *building, uint32_t number, bool holds);

static uint32_t convert_pair(struct building *building, enum goal_kind kind,
                             const uint32_t *operands, bool first_holds, bool second_holds,
                             bool on_all_paths) {
    uint32_t first = convert(building, operands[0], first_holds);
    return add_part(building,
                    (struct subgoal){kind, first, convert(building, operands[1], second_holds),
                                     .on_all_paths = on_all_paths});
}

static uint32_t convert_temporal(struct building *building, struct term term, bool holds) {
    static const enum goal_kind kinds[][2] = {{GOAL_NEXT, GOAL_NEXT},
                                              {GOAL_RELEASE, GOAL_UNTIL},
                                              {GOAL_WEAK_YESTERDAY, GOAL_YESTERDAY},
                                              {GOAL_TRIGGERED, GOAL_SINCE}};
    scalar quantifier = building->design->circuit.constants.items[term.operands[2]];
    if (building->goal->kind != (quantifier ? FORM_CTLSPEC : FORM_LTLSPEC))
        building->problem =
            quantifier ? "operators with A or E may stand only under SPEC or CTLSPEC."
                       : "operators without A or E, such as G and F, may stand only under LTLSPEC.";
    if (term.operation == OP_NEXT || term.operation == OP_PREVIOUS)
        term.operands[1] = term.operands[0];
    return convert_pair(building, kinds[term.operation - OP_NEXT][holds], term.operands, holds,
                        holds, quantifier == (holds ? 'A' : 'E'));
}

static uint32_t convert_anew(struct building *building, uint32_t number, bool holds) {
    Circuit *circuit = &building->design->circuit;
    struct term term = *circuit_term(circuit, number);
    if (building->depth > SMV_MAX_DEPTH)
        building->problem = "this specification nests too deeply. Split it.";
    if (!(term.traits & IS_TEMPORAL) || building->problem)
        return add_fact(building, building->problem ? TERM_FALSE
                                  : holds           ? number
                                                    : circuit_not(circuit, number));
    if (term.operation == OP_NOT)
        return convert(building, term.operands[0], !holds);
    if (term.operation >= OP_NEXT)
        return convert_temporal(building, term, holds);
    if (term.operation != OP_EQUAL)
        return convert_pair(building, (term.operation == OP_AND) == holds ? GOAL_AND : GOAL_OR,
                            term.operands, holds != (term.operation == OP_IMPLIES), holds, false);
    uint32_t one = convert_pair(building, GOAL_AND, term.operands, true, holds, false);
    return add_part(building,
                    (struct subgoal){GOAL_OR, one,
                                     .second = convert_pair(building, GOAL_AND, term.operands,
                                                            false, !holds, false)});
}

static uint32_t convert(struct building *building, uint32_t number, bool holds) {
    void *key = GUINT_TO_POINTER(number * 2 + holds);
    uint32_t part = GPOINTER_TO_UINT(g_hash_table_lookup(building->known, key));
    if (part == 0) {
        building->depth++;
        part = convert_anew(building, number, holds) + 1;
        building->depth--;
        g_hash_table_insert(building->known, key, GUINT_TO_POINTER(part));
    }
    return part - 1;
}

const char *goal_build(Goal *goal, Design *design, enum form kind, uint32_t term) {
    g_autoptr(GHashTable) known = g_hash_table_new(NULL, NULL);
    struct building building = {goal, design, .known = known};
    *goal = (Goal){.kind = kind};
    uint32_t whole = convert(&building, term, false);
    if (kind == FORM_INVARSPEC)
        add_part(&building,
                 (struct subgoal){GOAL_UNTIL, add_fact(&building, TERM_TRUE), .second = whole});
    VEC_FREE(&building.past_depths);
    if (kind == FORM_CTLSPEC && goal->reads_step)
        return "CTL cannot speak of inputs or next(). Use LTLSPEC or INVARSPEC.";
    return building.problem;
}

void goal_clear(Goal *goal) {
    VEC_FREE(&goal->parts);
}

// Going round the loop twice reaches the fixpoint.
static void evaluate_future(enum goal_kind kind, const bool *first, const bool *second, bool *truth,
                            size_t length, size_t loop) {
    bool later = loop != NONE && (kind == GOAL_NEXT ? first[loop] : kind == GOAL_RELEASE);
    for (int round = loop != NONE && kind != GOAL_NEXT ? 0 : 1; round < 2; round++)
        for (size_t at = length; at-- > (round ? 0 : loop);) {
            truth[at] = kind == GOAL_NEXT    ? later
                        : kind == GOAL_UNTIL ? second[at] || (first[at] && later)
                                             : second[at] && (first[at] || later);
            later = kind == GOAL_NEXT ? first[at] : truth[at];
        }
}

static void evaluate_past(enum goal_kind kind, const bool *first, const bool *second, bool *truth,
                          size_t length) {
    bool earlier = kind == GOAL_WEAK_YESTERDAY || kind == GOAL_TRIGGERED;
    for (size_t at = 0; at < length; at++) {
        truth[at] = kind < GOAL_SINCE    ? earlier
                    : kind == GOAL_SINCE ? second[at] || (first[at] && earlier)
                                         : second[at] && (first[at] || earlier);
        earlier = kind < GOAL_SINCE ? first[at] : truth[at];
    }
}

bool goal_holds(const Goal *goal, struct fact_rows path, uint32_t loop) {
    // The past looks the same in each round only after a round for each level of its nesting.
    size_t period = loop == NONE ? 0 : path.length - loop;
    size_t length = path.length + period * goal->past_depth;
    g_autofree bool *truths = g_malloc0_n(goal->parts.count + 1, length + 1);
    bool *truth = truths;
    for (size_t number = 0; number < goal->parts.count; number++) {
        const struct subgoal *part = &goal->parts.items[number];
        truth = truths + number * length;
        for (size_t at = 0; part->kind == GOAL_FACT && at < length; at++)
            truth[at] = at < path.length ? bitset_has(path.rows + at * path.words, part->first)
                                         : truth[at - period];
        if (part->kind == GOAL_FACT || part->needs_all)
            continue;
        const bool *first = truths + part->first * length;
        const bool *second = truths + part->second * length;
        for (size_t at = 0; part->kind <= GOAL_OR && at < length; at++)
            truth[at] = part->kind == GOAL_AND ? first[at] && second[at] : first[at] || second[at];
        if (part->kind >= GOAL_YESTERDAY)
            evaluate_past(part->kind, first, second, truth, length);
        else if (part->kind >= GOAL_NEXT)
            evaluate_future(part->kind, first, second, truth, length,
                            loop == NONE ? NONE : length - period);
    }
    return *truth;
}
