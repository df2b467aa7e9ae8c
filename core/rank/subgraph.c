// Growth is the paper's reinforcement learning, acted out greedily. The state is the nodes so far,
// an action adds a neighbour, and the reward is how far the prediction falls when the edges that it
// brings are masked out. Only a few actions are tried: those that start the paths whose nodes weigh
// most, and past the usual size only the first.
#include "rank/subgraph.h"

#include <math.h>

enum {
    ACTIONS_TRIED = 4,
    LOOK_AHEAD = 4, // edges
    RANDOM_TRIALS = 8,
    LONGEST_CHAIN = 4, // on each side
};

static const float REWARD_WEIGHT = 0.03F, USUAL_REWARD = 0.01F;

index_vec explanation_edges(const Explanation *explanation, const uint32_t *nodes, size_t count) {
    const Graph *graph = explanation->graph;
    g_autofree uint64_t *members = bitset_new(graph->nodes.count);
    for (size_t i = 0; i < count; i++)
        bitset_add(members, nodes[i]);
    index_vec edges = {0};
    for (size_t i = 0; i < count; i++)
        for (uint32_t edge = graph->entering[nodes[i]]; edge < graph->entering[nodes[i] + 1];
             edge++)
            if (explanation->masks->edges[edge] != ABSENT_EDGE &&
                bitset_has(members, graph->edges.items[edge].from))
                VEC_PUSH(&edges, edge);
    return edges;
}

struct action {
    uint32_t node;
    float promise;
};

typedef VEC(struct action) action_vec;

static int compare_actions(const void *first, const void *second) {
    const struct action *left = first;
    const struct action *right = second;
    return left->promise != right->promise ? ORDER(right->promise, left->promise)
                                           : ORDER(left->node, right->node);
}

static void list_neighbours(const Explanation *explanation, uint32_t node, index_vec *neighbours) {
    const Graph *graph = explanation->graph;
    neighbours->count = 0;
    for (uint32_t i = graph->entering[node]; i < graph->entering[node + 1]; i++)
        if (explanation->masks->edges[i] != ABSENT_EDGE)
            VEC_PUSH(neighbours, graph->edges.items[i].from);
    for (uint32_t i = graph->leaving[node]; i < graph->leaving[node + 1]; i++)
        if (explanation->masks->edges[graph->outgoing[i]] != ABSENT_EDGE)
            VEC_PUSH(neighbours, graph->edges.items[graph->outgoing[i]].to);
}

uint32_t explanation_best_neighbour(const Explanation *explanation, uint32_t node,
                                    const index_vec *nodes) {
    g_auto(index_vec) neighbours = {0};
    list_neighbours(explanation, node, &neighbours);
    const float *weights = explanation->masks->nodes;
    uint32_t best = NONE;
    VEC_EACH(other, &neighbours)
        if ((best == NONE || weights[*other] > weights[best]) && !indices_have(nodes, *other))
            best = *other;
    return best;
}

// The best of the shortest paths from the subgraph to a node.
struct path {
    uint32_t length; // plus one; 0 for a node not reached
    uint32_t first;
    float worth;
};

// For each path, its first node and the mean of its nodes' squared weights.
static action_vec list_actions(const Explanation *explanation) {
    size_t count = explanation->nodes.count;
    size_t reach = count < USUAL_SUBGRAPH ? MIN(LOOK_AHEAD, USUAL_SUBGRAPH - count) : LOOK_AHEAD;
    g_autofree struct path *paths = g_new0(struct path, explanation->graph->nodes.count);
    g_auto(index_vec) queue = {0};
    g_auto(index_vec) neighbours = {0};
    VEC_EACH(node, &explanation->nodes) {
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.*): it forgets what g_realloc keeps.
        paths[*node] = (struct path){1, NONE, 0};
        VEC_PUSH(&queue, *node);
    }
    action_vec actions = {0};
    for (size_t next = 0; next < queue.count; next++) {
        uint32_t node = queue.items[next];
        struct path path = paths[node];
        if (path.first != NONE)
            VEC_PUSH(&actions, (struct action){path.first, path.worth / (float)(path.length - 1)});
        if (path.length > reach)
            continue;
        list_neighbours(explanation, node, &neighbours);
        VEC_EACH(other, &neighbours) {
            float weight = explanation->masks->nodes[*other];
            struct path longer = {path.length + 1, path.first == NONE ? *other : path.first,
                                  path.worth + weight * weight};
            struct path *known = &paths[*other];
            if (known->length == 0)
                VEC_PUSH(&queue, *other);
            if (known->length == 0 ||
                (known->length == longer.length && longer.worth > known->worth))
                *known = longer;
        }
    }
    VEC_SORT(&actions, compare_actions);
    return actions;
}

static float answer_without(const Question *question, Tape *tape, const uint32_t *edges,
                            size_t count) {
    tape_reset(tape, TAPE_PREDICT);
    Tensor *masks = tape_filled(tape, question->gat->graph->edges.count, 1, 1);
    for (size_t i = 0; i < count; i++)
        masks->values[edges[i]] = 0;
    return question_answer(question, tape, masks, NULL)->values[0];
}

// False when no node is left to add.
static bool grow(Explanation *explanation, const Question *question, Tape *tape) {
    index_vec *nodes = &explanation->nodes;
    action_vec actions = list_actions(explanation);
    g_auto(index_vec) tried = {0};
    struct action best = {NONE, -INFINITY};
    VEC_PUSH(nodes, NONE);
    VEC_EACH(action, &actions) {
        if (tried.count == (nodes->count <= USUAL_SUBGRAPH ? ACTIONS_TRIED : 1) ||
            indices_have(&tried, action->node))
            continue;
        VEC_PUSH(&tried, *VEC_LAST(nodes) = action->node);
        g_auto(index_vec) edges = explanation_edges(explanation, nodes->items, nodes->count);
        float answer = answer_without(question, tape, edges.items, edges.count);
        float reward = explanation->without[nodes->count - 1] - answer;
        float value = action->promise + REWARD_WEIGHT * reward / (fabsf(reward) + USUAL_REWARD);
        if (value > best.promise) {
            best = (struct action){action->node, value};
            explanation->without[nodes->count] = answer;
        }
    }
    *VEC_LAST(nodes) = best.node;
    nodes->count -= best.node == NONE;
    VEC_FREE(&actions);
    return best.node != NONE;
}

static void try_random_edges(Explanation *explanation, const Question *question, Tape *tape) {
    g_auto(index_vec) own = explanation_edges(explanation, explanation->nodes.items,
                                              MIN(explanation->nodes.count, USUAL_SUBGRAPH));
    g_auto(index_vec) present = {0};
    for (uint32_t edge = 0; edge < explanation->graph->edges.count; edge++)
        if (explanation->masks->edges[edge] != ABSENT_EDGE)
            VEC_PUSH(&present, edge);
    struct random random = {question->gat->evidence->setting.seed};
    for (int trial = 0; trial < RANDOM_TRIALS; trial++) {
        random_shuffle(&random, present.items, present.count);
        explanation->without_random +=
            answer_without(question, tape, present.items, MIN(own.count, present.count)) /
            RANDOM_TRIALS;
    }
}

static uint32_t heaviest_node(const Gat *gat, const Masks *masks) {
    uint32_t best = NONE;
    for (uint32_t node = 0; node < gat->graph->nodes.count; node++)
        if (bitset_has(gat->is_ranked, node) &&
            (best == NONE || masks->nodes[node] > masks->nodes[best]))
            best = node;
    return best;
}

Explanation *explanation_new(const Evidence *evidence, uint32_t line, struct progress *progress,
                             GError **error) {
    const Gat *gat = gat_of(evidence, progress, error);
    if (!gat)
        return NULL;
    uint32_t node = line == NONE ? NONE : gat->graph->node_of[line];
    node = node != NONE && bitset_has(gat->is_ranked, node) ? node : NONE;
    g_auto(Question) question = question_new(gat, node);
    Masks *own = node == NONE ? NULL : masks_learn(&question, progress, error);
    const Masks *masks = node == NONE ? masks_of_failure(gat, progress, error) : own;
    if (!masks)
        return NULL;
    Explanation *explanation = g_new(Explanation, 1);
    *explanation =
        (Explanation){.graph = gat->graph, .masks = masks, .own_masks = own, .line = line};
    node = line == NONE ? heaviest_node(gat, masks) : node;
    if (node == NONE)
        return explanation;
    VEC_PUSH(&explanation->nodes, node);
    g_autoptr(Tape) tape = tape_new(TAPE_PREDICT);
    explanation->without[0] = explanation->without[1] = answer_without(&question, tape, NULL, 0);
    progress_begin(progress, "Growing the subgraph", LARGEST_SUBGRAPH);
    while (explanation->nodes.count < LARGEST_SUBGRAPH && grow(explanation, &question, tape))
        if (!progress_advance(progress, 1, error)) {
            explanation_free(explanation);
            return NULL;
        }
    try_random_edges(explanation, &question, tape);
    return explanation;
}

void explanation_free(Explanation *explanation) {
    if (!explanation)
        return;
    masks_free(explanation->own_masks);
    VEC_FREE(&explanation->nodes);
    g_free(explanation);
}

// The strongest edge into or out of the node that leads somewhere new, or NONE.
static uint32_t strongest_edge(const Explanation *explanation, const index_vec *edges,
                               uint32_t node, bool onwards, index_vec *visited) {
    struct action best = {NONE, -INFINITY};
    uint32_t best_end = NONE;
    VEC_EACH(number, edges) {
        const struct edge *edge = &explanation->graph->edges.items[*number];
        uint32_t end = onwards ? edge->to : edge->from;
        float strength = explanation->masks->edges[*number] * explanation->masks->nodes[end];
        if ((onwards ? edge->from : edge->to) == node && strength > best.promise &&
            !indices_have(visited, end)) {
            best = (struct action){*number, strength};
            best_end = end;
        }
    }
    if (best_end != NONE)
        VEC_PUSH(visited, best_end);
    return best.node;
}

index_vec explanation_chain(const Explanation *explanation, const index_vec *edges, uint32_t node) {
    index_vec chain = {0};
    g_auto(index_vec) visited = {0};
    VEC_PUSH(&visited, node);
    for (int onwards = 0; onwards < 2; onwards++)
        for (uint32_t steps = 0, at = node, edge = 0;
             steps < LONGEST_CHAIN &&
             (edge = strongest_edge(explanation, edges, at, onwards, &visited)) != NONE;
             steps++, at = *VEC_LAST(&visited)) {
            VEC_PUSH(&chain, edge);
            if (!onwards) {
                memmove(chain.items + 1, chain.items, (chain.count - 1) * sizeof edge);
                chain.items[0] = edge;
            }
        }
    return chain;
}
