#include "rank/slice.h"

enum {
    MOST_RUNS = 32, // an even sample of the failing runs stands for the rest
    FRAME_REACH = 3 // a frame may name a later line of a statement than coverage does
};

index_vec failure_frames(const Evidence *evidence, const FileFinder *finder, uint32_t run) {
    const struct run *failure = &evidence->spectrum->runs.items[run];
    g_auto(trace_vec) trace = trace_read(failure->output);
    index_vec lines = {0};
    VEC_EACH(frame, &trace) {
        uint32_t file = file_finder_find(finder, frame->path);
        for (uint32_t back = 0; file != NONE && back <= MIN(FRAME_REACH, frame->line); back++) {
            uint32_t line = place_order_find(evidence->setting.program->lines, evidence->spectrum,
                                             file, frame->line - back);
            if (line != NONE && (failure->has_coverage ? row_has(&failure->rows[LAYER_LINE], line)
                                                       : evidence->ef[line] > 0)) {
                VEC_PUSH(&lines, line);
                break;
            }
        }
    }
    return lines;
}

// A run that names no place failed by what it put out.
static index_vec failure_points(const Evidence *evidence, const Graph *graph,
                                const FileFinder *finder, uint32_t run) {
    index_vec points = failure_frames(evidence, finder, run);
    VEC_EACH(point, &points)
        *point = graph->node_of[*point];
    bool is_named = points.count > 0;
    for (uint32_t node = 0; !is_named && node < graph->nodes.count; node++)
        if (graph->nodes.items[node].is_outlet &&
            row_has(&evidence->spectrum->runs.items[run].rows[LAYER_LINE],
                    graph->nodes.items[node].element))
            VEC_PUSH(&points, node);
    return points;
}

uint32_t *slice_distances(const Evidence *evidence, const Graph *graph) {
    uint32_t *nearest = indices_new(graph->nodes.count);
    g_auto(FileFinder) finder = file_finder_new(&evidence->spectrum->files);
    g_auto(index_vec) failing = evidence_sample(evidence, VERDICT_FAILED, MOST_RUNS);
    VEC_EACH(run, &failing) {
        g_auto(index_vec) points = failure_points(evidence, graph, &finder, *run);
        g_autofree uint32_t *distances =
            graph_slice(graph, &evidence->spectrum->runs.items[*run], &points);
        for (size_t node = 0; node < graph->nodes.count; node++)
            nearest[node] = MIN(nearest[node], distances[node]);
    }
    return nearest;
}

double *slice_scores(const Evidence *evidence, struct progress *progress, GError **error) {
    const Graph *graph = evidence_graph(evidence, progress, error);
    if (!graph)
        return NULL;
    double *scores = usual_scores(evidence);
    g_autofree uint32_t *distances = slice_distances(evidence, graph);
    for (size_t node = 0; node < graph->nodes.count; node++)
        scores[graph->nodes.items[node].element] += distances[node] != NONE;
    return scores;
}
