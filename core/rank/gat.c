// After GEFL (Computer Measurement & Control 32(8), 2024), which leaves sizes and features open.
// The main task is the verdict, from a batch of one failing and one passing run. Formula scores
// label the nodes as a second task. The rate is ten times the paper's, for a tenth of the steps.
//
// The verdict reads only the messages that reach suspicious nodes, and is "passes" without any. So
// a predicted failure rests on edges, which the explainer can then find.
#include "rank/gat.h"

#include "nn/deck.h"

#include <math.h>

enum {
    WIDTH = 16,
    HEADS = 2,
    STEPS = 80,
    MOST_SCORED_RUNS = 32,
};

static const struct adam RATE = {.rate = 0.01F};
static const float LABEL_WEIGHT = 4;
static const float DOUBT = 0.1F; // of verdicts: a network that is sure leaves the masks no gradient

const char *const GAT_FEATURE_NAMES[GAT_FEATURES] = {
    "line score", "branch score", "passing share",  "condition",      "comparison",
    "call",       "assignment",   "return or jump", "function header"};

static void describe_node(const Gat *gat, uint32_t node, const struct run *run, float *features) {
    static const uint8_t traits[] = {
        TRAIT_CONDITION | TRAIT_LOOP, TRAIT_COMPARISON, TRAIT_CALL, TRAIT_ASSIGNMENT,
        TRAIT_RETURN | TRAIT_JUMP,    TRAIT_HEADER};
    const struct node *described = &gat->graph->nodes.items[node];
    uint32_t branch = gat->branches.best[described->element];
    *features++ = gat->line_scores[node];
    *features++ =
        branch != NONE && row_has(&run->rows[LAYER_BRANCH], branch) ? gat->branch_scores[node] : 0;
    *features++ =
        (float)gat->evidence->ep[described->element] / (float)MAX(gat->evidence->passed, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(traits); i++)
        *features++ = described->traits & traits[i] ? 0.25F : 0;
}

// `cells` says which nodes the row covers. A made row takes the branches of `run`, a parent.
static struct run_graph narrow(const Gat *gat, Tape *tape, const struct run *run,
                               const float *cells) {
    const Graph *graph = gat->graph;
    uint32_t *places = tape_alloc(tape, graph->nodes.count * sizeof *places);
    size_t most_edges = graph->edges.count * sizeof(uint32_t);
    uint32_t *from = tape_alloc(tape, most_edges);
    uint32_t *to = tape_alloc(tape, most_edges);
    struct run_graph narrowed = {.nodes = tape_alloc(tape, graph->nodes.count * sizeof(uint32_t)),
                                 .edge_numbers = tape_alloc(tape, most_edges),
                                 .edges = {from, to, 0}};
    uint32_t count = 0;
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        places[node] = cells[node] != 0 && bitset_has(gat->is_ranked, node) ? count++ : NONE;
        if (places[node] != NONE)
            narrowed.nodes[places[node]] = node;
    }
    narrowed.features = tape_tensor(tape, count, GAT_FEATURES);
    narrowed.labels = tape_tensor(tape, count, 1);
    for (uint32_t place = 0; place < count; place++) {
        uint32_t node = narrowed.nodes[place];
        float *features = tensor_row(narrowed.features, place);
        describe_node(gat, node, run, features);
        narrowed.labels->values[place] = MAX(features[0], features[1]);
        for (uint32_t i = graph->entering[node]; i < graph->entering[node + 1]; i++) {
            if (places[graph->edges.items[i].from] == NONE ||
                !edge_is_open(&graph->edges.items[i], run))
                continue;
            from[narrowed.edges.count] = places[graph->edges.items[i].from];
            to[narrowed.edges.count] = place;
            narrowed.edge_numbers[narrowed.edges.count++] = i;
        }
    }
    return narrowed;
}

static uint32_t *node_elements(const Graph *graph, Tape *tape) {
    uint32_t *elements = tape_alloc(tape, graph->nodes.count * sizeof *elements);
    for (size_t node = 0; node < graph->nodes.count; node++)
        elements[node] = graph->nodes.items[node].element;
    return elements;
}

struct run_graph gat_run_graph(const Gat *gat, Tape *tape, uint32_t number) {
    const struct run *run = &gat->graph->spectrum->runs.items[number];
    float *cells = tape_alloc(tape, gat->graph->nodes.count * sizeof *cells);
    run_cells(run, node_elements(gat->graph, tape), gat->graph->nodes.count, cells);
    return narrow(gat, tape, run, cells);
}

struct prediction gat_predict(const Gat *gat, Tape *tape, const struct run_graph *run,
                              const Tensor *edge_masks, const Tensor *feature_masks) {
    struct prediction prediction = {0};
    const Tensor *masks =
        edge_masks ? nn_gather(tape, edge_masks, run->edge_numbers, run->edges.count) : NULL;
    struct dense embedding = gat->embedding;
    if (feature_masks)
        embedding.weights = nn_multiply(tape, embedding.weights, feature_masks);
    Tensor *x = dense_apply(tape, &embedding, run->features);
    Tensor *heard = NULL;
    for (size_t i = 0; i < GAT_BLOCKS; i++) {
        const struct gat_block *block = &gat->blocks[i];
        heard = graph_attention_apply(tape, &block->attention, x, run->edges, masks,
                                      &prediction.attention[i]);
        x = layer_norm_apply(tape, &block->norm,
                             nn_add(tape, x, nn_activate(tape, heard, SIGMOID)));
        x = nn_add(tape, x, nn_activate(tape, dense_apply(tape, &block->forward, x), RELU));
    }
    prediction.suspicion = dense_apply(tape, &gat->suspicion, x);
    Tensor *shares = nn_softmax(tape, nn_reshape(tape, prediction.suspicion, 1, x->rows));
    Tensor *messages = nn_add(tape, nn_product(tape, shares, heard),
                              nn_scale(tape, gat->blocks[GAT_BLOCKS - 1].attention.bias, -1, 0));
    prediction.failure =
        nn_scale(tape, nn_linear(tape, messages, gat->verdict, NULL), 1, logf(DOUBT / (1 - DOUBT)));
    return prediction;
}

static void learn_from(const Gat *gat, Tape *tape, struct run_graph run, bool failed) {
    if (run.features->rows == 0)
        return;
    struct prediction prediction = gat_predict(gat, tape, &run, NULL, NULL);
    Tensor *labelling = nn_binary_loss(tape, prediction.suspicion, run.labels);
    tape_backward(tape, nn_add(tape,
                               nn_binary_loss(tape, prediction.failure,
                                              tape_filled(tape, 1, 1, failed ? 1 - DOUBT : DOUBT)),
                               nn_scale(tape, labelling, LABEL_WEIGHT, 0)));
}

// No more than training can draw.
static const Tensor *first_made_rows(const Gat *gat, Tape *tape) {
    MadeRows first = *gat->evidence->made;
    first.distinct = MIN(first.distinct, STEPS);
    return first.cells(&first, tape, node_elements(gat->graph, tape), gat->graph->nodes.count);
}

static bool train(Gat *gat, struct progress *progress, GError **error) {
    const MadeRows *made = gat->evidence->made;
    g_auto(index_vec) failing = evidence_runs(gat->evidence, VERDICT_FAILED);
    g_auto(index_vec) passing = evidence_runs(gat->evidence, VERDICT_PASSED);
    g_auto(Deck) failures = {.size = failing.count + (made ? made->count : 0)};
    g_auto(Deck) passes = {.size = passing.count};
    g_autoptr(Tape) tape = tape_new(TAPE_LEARN);
    g_autoptr(Tape) kept = tape_new(TAPE_PREDICT);
    const Tensor *made_cells = made ? first_made_rows(gat, kept) : NULL;
    progress_begin(progress, "Training the GAT", STEPS);
    while (gat->model.steps < STEPS && failing.count > 0) {
        if (!progress_advance(progress, 1, error))
            return false;
        tape_reset(tape, TAPE_LEARN);
        uint32_t drawn = deck_draw(&failures, &gat->model.random);
        uint32_t real = failing.items[drawn % failing.count];
        if (made && drawn >= failing.count) {
            const float *cells = tensor_row(made_cells, drawn % made_cells->rows);
            learn_from(gat, tape, narrow(gat, tape, &made->spectrum->runs.items[real], cells),
                       true);
        } else {
            learn_from(gat, tape, gat_run_graph(gat, tape, real), true);
        }
        if (passing.count > 0)
            learn_from(
                gat, tape,
                gat_run_graph(gat, tape, passing.items[deck_draw(&passes, &gat->model.random)]),
                false);
        model_step(&gat->model, RATE);
    }
    model_freeze(&gat->model, true);
    return true;
}

static void score_nodes(Gat *gat) {
    const Graph *graph = gat->graph;
    g_autofree double *scores = usual_scores(gat->evidence);
    gat->line_scores = g_new0(float, graph->nodes.count + 1);
    gat->branch_scores = g_new0(float, graph->nodes.count + 1);
    gat->is_ranked = bitset_new(graph->nodes.count);
    float highest = 0;
    VEC_EACH(line, gat->evidence->setting.ranked) {
        uint32_t node = graph->node_of[*line];
        if (node == NONE)
            continue;
        bitset_add(gat->is_ranked, node);
        gat->line_scores[node] = (float)scores[*line];
        gat->branch_scores[node] = gat->branches.scores[*line];
        highest = MAX(highest, gat_formula_score(gat, node));
    }
    for (size_t node = 0; highest > 0 && node < graph->nodes.count; node++) {
        gat->line_scores[node] /= highest;
        gat->branch_scores[node] /= highest;
    }
}

static void gat_free(void *data) {
    Gat *gat = data;
    memo_clear(&gat->masks);
    model_clear(&gat->model);
    branch_scores_clear(&gat->branches);
    g_free(gat->line_scores);
    g_free(gat->branch_scores);
    g_free(gat->is_ranked);
    g_free(gat);
}

static void *gat_new(void *context, struct progress *progress, GError **error) {
    const Evidence *evidence = context;
    const Graph *graph = evidence_graph(evidence, progress, error);
    if (!graph)
        return NULL;
    Gat *gat = g_new(Gat, 1);
    *gat = (Gat){evidence, graph, branch_scores_new(evidence),
                 .model.random = {evidence->setting.seed}};
    score_nodes(gat);
    gat->embedding = dense_new(&gat->model, "embedding", GAT_FEATURES, WIDTH);
    for (struct gat_block *block = gat->blocks; block < gat->blocks + GAT_BLOCKS; block++) {
        block->attention = graph_attention_new(&gat->model, WIDTH, WIDTH, HEADS);
        block->norm = layer_norm_new(&gat->model, "norm", WIDTH, 1e-5F);
        block->forward = dense_new(&gat->model, "forward", WIDTH, WIDTH);
    }
    gat->suspicion = dense_new(&gat->model, "suspicion", WIDTH, 1);
    gat->verdict = model_add(&gat->model, 1, WIDTH, 0, 1 / sqrtf(WIDTH), "verdict");
    if (!train(gat, progress, error))
        g_clear_pointer(&gat, gat_free);
    return gat;
}

const Gat *gat_of(const Evidence *evidence, struct progress *progress, GError **error) {
    return memo_get(&evidence->gat, gat_new, gat_free, evidence, progress, error);
}

double *gat_scores(const Evidence *evidence, struct progress *progress, GError **error) {
    const Gat *gat = gat_of(evidence, progress, error);
    if (!gat)
        return NULL;
    double *scores = g_new0(double, spectrum_line_count(evidence->spectrum) + 1);
    g_auto(index_vec) failing = evidence_sample(evidence, VERDICT_FAILED, MOST_SCORED_RUNS);
    g_autoptr(Tape) tape = tape_new(TAPE_PREDICT);
    VEC_EACH(number, &failing) {
        tape_reset(tape, TAPE_PREDICT);
        struct run_graph run = gat_run_graph(gat, tape, *number);
        const Tensor *suspicion = gat_predict(gat, tape, &run, NULL, NULL).suspicion;
        for (size_t i = 0; i < suspicion->rows; i++)
            scores[gat->graph->nodes.items[run.nodes[i]].element] +=
                round_off(chance_of(suspicion->values[i])) / (double)failing.count;
    }
    return scores;
}
