// AAlergia as Dong et al. (ASE 2020) use it. As in their code, a path that only the blue side has
// never keeps two states apart.
#include "rnn/automaton.h"

#include <math.h>

enum {
    MOST_SYMBOLS = 1000 * 1000, // that are read
    MOST_STATES = 1000,         // past which states with one symbol always merge
    ROUNDS = 1000,
};

struct branch {
    uint32_t symbol, target, count;
};

typedef VEC(struct branch) branch_vec;

struct tree_node {
    uint32_t symbol, count;
    branch_vec frozen, live; // merging changes only the second
    uint32_t state;          // its number plus 1, once it is red
    bool is_queued;
};

struct learner {
    VEC(struct tree_node) nodes;
    index_vec reds;
    double alpha;
};

static struct branch *find_branch(const branch_vec *branches, uint32_t symbol) {
    VEC_EACH(branch, branches)
        // NOLINTNEXTLINE(clang-analyzer-core.Undefined*): it forgets what g_realloc keeps.
        if (branch->symbol == symbol)
            return branch;
    return NULL;
}

static int compare_branches(const void *left, const void *right) {
    return ORDER(((const struct branch *)left)->symbol, ((const struct branch *)right)->symbol);
}

static uint32_t symbol_at(const struct sample *sample, size_t step, uint32_t clusters) {
    return step < sample->clusters.count ? sample->clusters.items[step]
                                         : clusters + sample->predicted;
}

static void plant_tree(struct learner *learner, const Samples *samples, const index_vec *listed,
                       uint32_t clusters) {
    VEC_PUSH(&learner->nodes, (struct tree_node){.symbol = NONE});
    for (size_t i = 0, read = 0; i < listed->count && read < MOST_SYMBOLS; i++) {
        const struct sample *sample = &samples->all.items[listed->items[i]];
        learner->nodes.items[0].count++;
        for (uint32_t step = 0, at = 0; step <= sample->clusters.count; step++, read++) {
            uint32_t symbol = symbol_at(sample, step, clusters);
            if (!find_branch(&learner->nodes.items[at].frozen, symbol)) {
                VEC_PUSH(&learner->nodes.items[at].frozen,
                         (struct branch){symbol, (uint32_t)learner->nodes.count, 0});
                VEC_PUSH(&learner->nodes, (struct tree_node){.symbol = symbol});
            }
            struct branch *branch = find_branch(&learner->nodes.items[at].frozen, symbol);
            learner->nodes.items[at = branch->target].count = ++branch->count;
        }
    }
    VEC_EACH(node, &learner->nodes) {
        VEC_SORT(&node->frozen, compare_branches);
        VEC_EACH(branch, &node->frozen)
            VEC_PUSH(&node->live, *branch);
    }
}

// p and q are the chances of the path so far on each side. A side that lacks it has no node.
static bool are_alike(const struct learner *learner, const struct tree_node *x,
                      const struct tree_node *y, double p, double q, double margin) {
    if (p <= margin && q <= margin)
        return true;
    if ((p > margin && !y) ||
        fabs(p * (x && x->frozen.count == 0) - q * (y && y->frozen.count == 0)) > margin)
        return false;
    const branch_vec sides[] = {x ? x->frozen : (branch_vec){0}, y ? y->frozen : (branch_vec){0}};
    for (int side = 0; side < 2; side++)
        VEC_EACH(branch, &sides[side]) {
            const struct branch *left = x ? find_branch(&x->frozen, branch->symbol) : NULL;
            const struct branch *right = y ? find_branch(&y->frozen, branch->symbol) : NULL;
            if (!(side && left) &&
                !are_alike(learner, left ? &learner->nodes.items[left->target] : NULL,
                           right ? &learner->nodes.items[right->target] : NULL,
                           left ? p * left->count / x->count : 0,
                           right ? q * right->count / y->count : 0, margin))
                return false;
        }
    return true;
}

static double uncertainty(const struct learner *learner, const struct tree_node *node) {
    return sqrt(6 * learner->alpha * log(node->count) / node->count);
}

static uint32_t find_compatible(const struct learner *learner, const struct tree_node *blue) {
    VEC_EACH(number, &learner->reds) {
        const struct tree_node *red = &learner->nodes.items[*number];
        if (red->symbol == blue->symbol &&
            (learner->reds.count >= MOST_STATES ||
             are_alike(learner, red, blue, 1, 1,
                       uncertainty(learner, red) + uncertainty(learner, blue))))
            return *number;
    }
    return NONE;
}

static void merge(struct learner *learner, uint32_t red, uint32_t blue) {
    VEC_EACH(parent, &learner->reds)
        VEC_EACH(branch, &learner->nodes.items[*parent].live)
            branch->target = branch->target == blue ? red : branch->target;
    g_auto(index_vec) pairs = {0};
    VEC_PUSH(&pairs, red);
    VEC_PUSH(&pairs, blue);
    for (size_t next = 0; next + 1 < pairs.count; next += 2) {
        branch_vec *kept = &learner->nodes.items[pairs.items[next]].live;
        const branch_vec *folded = &learner->nodes.items[pairs.items[next + 1]].live;
        VEC_EACH(branch, folded) {
            struct branch *twin = find_branch(kept, branch->symbol);
            if (!twin) {
                VEC_PUSH(kept, *branch);
                continue;
            }
            twin->count += branch->count;
            VEC_PUSH(&pairs, twin->target);
            VEC_PUSH(&pairs, branch->target);
        }
        VEC_SORT(kept, compare_branches);
    }
}

static void colour(struct learner *learner) {
    g_auto(index_vec) blues = {0};
    VEC_PUSH(&blues, 0);
    for (size_t next = 0; next < blues.count; next++) {
        uint32_t blue = blues.items[next];
        uint32_t red = find_compatible(learner, &learner->nodes.items[blue]);
        if (red == NONE) {
            VEC_PUSH(&learner->reds, blue);
            learner->nodes.items[blue].state = (uint32_t)learner->reds.count;
        } else {
            merge(learner, red, blue);
        }
        VEC_EACH(parent, &learner->reds)
            VEC_EACH(branch, &learner->nodes.items[*parent].live)
                if (!learner->nodes.items[branch->target].is_queued) {
                    learner->nodes.items[branch->target].is_queued = true;
                    VEC_PUSH(&blues, branch->target);
                }
    }
}

// Value iteration for the chance of reaching each class. The lowest class wins a tie.
static void predict_classes(Automaton *automaton, uint32_t classes) {
    size_t count = automaton->states.count;
    g_autofree double *chances = g_new0(double, count + 1);
    for (uint32_t class = 0; class < classes; class ++) {
        for (size_t state = 0; state < count; state++)
            chances[state] = automaton->states.items[state].symbol == automaton->clusters + class;
        double change = 1;
        for (int round = 0; round < ROUNDS && change > 1e-12; round++) {
            change = 0;
            VEC_EACH(state, &automaton->states) {
                double *chance = &chances[state - automaton->states.items];
                double sum = state->first == state->end ? *chance : 0;
                for (const struct transition *t = automaton->transitions.items + state->first;
                     t < automaton->transitions.items + state->end; t++)
                    sum += t->probability * chances[t->to];
                change = fmax(change, sum - *chance);
                *chance = sum;
            }
        }
        VEC_EACH(state, &automaton->states)
            if (chances[state - automaton->states.items] > state->certainty + 1e-9) {
                state->certainty = chances[state - automaton->states.items];
                state->prediction = class;
            }
    }
}

Automaton automaton_learn(const Samples *samples, const index_vec *listed, uint32_t clusters,
                          double alpha) {
    struct learner learner = {.alpha = alpha};
    plant_tree(&learner, samples, listed, clusters);
    colour(&learner);
    Automaton automaton = {.clusters = clusters};
    VEC_EACH(number, &learner.reds) {
        const struct tree_node *red = &learner.nodes.items[*number];
        double total = 0;
        VEC_EACH(branch, &red->live)
            total += branch->count;
        uint32_t first = (uint32_t)automaton.transitions.count;
        VEC_EACH(branch, &red->live)
            VEC_PUSH(&automaton.transitions,
                     (struct transition){red->state - 1,
                                         learner.nodes.items[branch->target].state - 1,
                                         branch->symbol, branch->count / total});
        VEC_PUSH(&automaton.states,
                 (struct automaton_state){red->symbol, first, (uint32_t)automaton.transitions.count,
                                          0, 0});
    }
    VEC_EACH(node, &learner.nodes) {
        VEC_FREE(&node->frozen);
        VEC_FREE(&node->live);
    }
    VEC_FREE(&learner.nodes);
    VEC_FREE(&learner.reds);
    predict_classes(&automaton, samples->classes);
    return automaton;
}

void automaton_clear(Automaton *automaton) {
    VEC_FREE(&automaton->states);
    VEC_FREE(&automaton->transitions);
}

// Reachability lets the sample go on, which washes out what a state with loops knows.
static uint32_t predict_at_end(const Automaton *automaton, const struct automaton_state *state) {
    const struct transition *best = NULL;
    for (const struct transition *t = automaton->transitions.items + state->first;
         t < automaton->transitions.items + state->end; t++)
        if (t->symbol >= automaton->clusters && (!best || t->probability > best->probability))
            best = t;
    return best ? best->symbol - automaton->clusters : state->prediction;
}

uint32_t automaton_follow(const Automaton *automaton, const struct sample *sample,
                          index_vec *taken) {
    const struct automaton_state *state = automaton->states.items;
    taken->count = 0;
    for (size_t step = 0; step <= sample->clusters.count; step++) {
        uint32_t next = state->first;
        while (next < state->end && automaton->transitions.items[next].symbol !=
                                        symbol_at(sample, step, automaton->clusters))
            next++;
        if (next == state->end)
            break;
        VEC_PUSH(taken, next);
        if (step < sample->clusters.count)
            state = &automaton->states.items[automaton->transitions.items[next].to];
    }
    return automaton->only_reaches || taken->count < sample->clusters.count
               ? state->prediction
               : predict_at_end(automaton, state);
}
