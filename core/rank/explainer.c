// Steps, rate and the loss's terms are PyTorch Geometric's defaults, with two changes. The edges'
// cost is their mean, since a fixed cost for each of thousands would sink them all. Masks start at
// 0.5 rather than at random, so that edges which play the same part end with the same weight.
#include "rank/explainer.h"

#include <math.h>

enum {
    STEPS = 100
};

static const struct adam RATE = {.rate = 0.01F};
static const float FEATURE_ENTROPY = 0.1F;
static const float INFLUENCE = 0.2F;     // of each side, beside the formula score
static const float SILENT_WEIGHT = 0.1F; // with which a score of 0 joins each mean

Question question_new(const Gat *gat, uint32_t node) {
    Question question = {gat, node, tape_new(TAPE_PREDICT), 0, {{0}}};
    g_auto(index_vec) failing = evidence_runs(gat->evidence, VERDICT_FAILED);
    g_auto(index_vec) fitting = {0};
    VEC_EACH(run, &failing)
        if (node == NONE || row_has(&gat->graph->spectrum->runs.items[*run].rows[LAYER_LINE],
                                    gat->graph->nodes.items[node].element))
            VEC_PUSH(&fitting, *run);
    size_t count = MIN(fitting.count, MOST_EXPLAINED_RUNS);
    for (size_t i = 0; i < count; i++) {
        question.runs[question.run_count] =
            gat_run_graph(gat, question.tape, fitting.items[i * fitting.count / count]);
        question.run_count += question.runs[question.run_count].features->rows > 0;
    }
    return question;
}

void question_clear(Question *question) {
    g_clear_pointer(&question->tape, tape_free);
}

Tensor *question_answer(const Question *question, Tape *tape, const Tensor *edge_masks,
                        const Tensor *feature_masks) {
    Tensor *sum = tape_filled(tape, 1, 1, 0);
    for (const struct run_graph *run = question->runs; run < question->runs + question->run_count;
         run++) {
        struct prediction prediction =
            gat_predict(question->gat, tape, run, edge_masks, feature_masks);
        sum = nn_add(tape, sum,
                     question->node == NONE
                         ? prediction.failure
                         : nn_rows(tape, prediction.suspicion,
                                   indices_search(run->nodes, run->features->rows, question->node),
                                   1));
    }
    return nn_scale(tape, sum, 1 / (float)MAX(question->run_count, 1), 0);
}

static void note_attention(const Question *question, Masks *masks) {
    size_t count = question->gat->graph->edges.count;
    g_autofree uint8_t *runs = g_new0(uint8_t, count + 1);
    g_autoptr(Tape) tape = tape_new(TAPE_PREDICT);
    for (const struct run_graph *run = question->runs; run < question->runs + question->run_count;
         run++) {
        struct prediction prediction = gat_predict(question->gat, tape, run, NULL, NULL);
        size_t heads = prediction.attention[0]->columns;
        for (size_t i = 0; i < run->edges.count; i++) {
            runs[run->edge_numbers[i]]++;
            for (size_t k = 0; k < GAT_BLOCKS * heads; k++)
                masks->attention[run->edge_numbers[i]] +=
                    tensor_row(prediction.attention[k / heads], i)[k % heads] /
                    (float)(GAT_BLOCKS * heads);
        }
    }
    for (size_t edge = 0; edge < count; edge++) {
        masks->attention[edge] /= (float)MAX(runs[edge], 1);
        masks->edges[edge] = runs[edge] ? masks->edges[edge] : ABSENT_EDGE;
    }
}

// A node gains from the suspicious lines that it affects, and from those that affect it, each by
// the weight of the edge between them.
static void weigh_nodes(const Gat *gat, Masks *masks) {
    const Graph *graph = gat->graph;
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        float influence = 0;
        for (int side = 0; side < 2; side++) {
            const uint32_t *bounds = side ? graph->leaving : graph->entering;
            float sum = 0;
            float weights = SILENT_WEIGHT;
            for (uint32_t i = bounds[node]; i < bounds[node + 1]; i++) {
                uint32_t number = side ? graph->outgoing[i] : i;
                const struct edge *edge = &graph->edges.items[number];
                float weight = MAX(masks->edges[number], 0);
                sum += weight * gat_formula_score(gat, side ? edge->to : edge->from);
                weights += weight;
            }
            influence += sum / weights * INFLUENCE;
        }
        masks->nodes[node] = (gat_formula_score(gat, node) + influence) / (1 + 2 * INFLUENCE);
    }
}

// The entropy of sigmoid(x) is the cross-entropy of x against its own sigmoid.
Masks *masks_learn(const Question *question, struct progress *progress, GError **error) {
    const Graph *graph = question->gat->graph;
    g_auto(Model) model = {0};
    Tensor *edge_logits = model_add(&model, graph->edges.count, 1, 0, 0, "edges");
    Tensor *feature_logits = model_add(&model, 1, GAT_FEATURES, 0, 0, "features");
    g_autoptr(Tape) tape = tape_new(TAPE_LEARN);
    progress_begin(progress, "Explaining", STEPS);
    while (model.steps < STEPS) {
        if (!progress_advance(progress, 1, error))
            return NULL;
        tape_reset(tape, TAPE_LEARN);
        Tensor *edges = nn_activate(tape, edge_logits, SIGMOID);
        Tensor *features = nn_activate(tape, feature_logits, SIGMOID);
        Tensor *one = tape_filled(tape, 1, 1, 1);
        Tensor *answer = question_answer(question, tape, edges, features);
        Tensor *terms[] = {
            nn_binary_loss(tape, answer, one), nn_mean(tape, edges),
            nn_binary_loss(tape, edge_logits, edges), nn_mean(tape, features),
            nn_scale(tape, nn_binary_loss(tape, feature_logits, features), FEATURE_ENTROPY, 0)};
        tape_backward(tape, nn_stack(tape, terms, G_N_ELEMENTS(terms)));
        model_step(&model, RATE);
    }
    Masks *masks = g_new(Masks, 1);
    *masks = (Masks){.edges = g_new0(float, graph->edges.count + 1),
                     .attention = g_new0(float, graph->edges.count + 1),
                     .nodes = g_new0(float, graph->nodes.count + 1)};
    memcpy(masks->edges, nn_activate(tape, edge_logits, SIGMOID)->values,
           graph->edges.count * sizeof(float));
    memcpy(masks->features, nn_activate(tape, feature_logits, SIGMOID)->values,
           sizeof masks->features);
    note_attention(question, masks);
    weigh_nodes(question->gat, masks);
    return masks;
}

void masks_free(void *data) {
    Masks *masks = data;
    if (!masks)
        return;
    g_free(masks->edges);
    g_free(masks->attention);
    g_free(masks->nodes);
    g_free(masks);
}

static void *explain_failure(void *gat, struct progress *progress, GError **error) {
    g_auto(Question) question = question_new(gat, NONE);
    return masks_learn(&question, progress, error);
}

const Masks *masks_of_failure(const Gat *gat, struct progress *progress, GError **error) {
    return memo_get(&gat->masks, explain_failure, masks_free, gat, progress, error);
}

double *gefl_scores(const Evidence *evidence, struct progress *progress, GError **error) {
    const Gat *gat = gat_of(evidence, progress, error);
    const Masks *masks = gat ? masks_of_failure(gat, progress, error) : NULL;
    if (!masks)
        return NULL;
    double *scores = g_new0(double, spectrum_line_count(evidence->spectrum) + 1);
    for (size_t node = 0; node < gat->graph->nodes.count; node++)
        scores[gat->graph->nodes.items[node].element] = round_off(masks->nodes[node]);
    return scores;
}
