#include "graph/program.h"

#include "base/parallel.h"
#include "graph/linker.h"

Program *program_new(const Spectrum *spectrum, const struct place_order *lines,
                     Document **sources) {
    Program *program = g_new(Program, 1);
    *program = (Program){.spectrum = spectrum,
                         .lines = lines,
                         .sources = sources,
                         .flows = g_new0(Flow *, spectrum_file_count(spectrum) + 1),
                         .is_read = g_new0(bool, spectrum_file_count(spectrum) + 1)};
    g_mutex_init(&program->lock);
    return program;
}

void program_free(Program *program) {
    if (!program)
        return;
    for (size_t file = 0; file < spectrum_file_count(program->spectrum); file++) {
        document_unref(program->sources[file]);
        flow_free(program->flows[file]);
    }
    place_order_clear(&program->branches);
    g_mutex_clear(&program->lock);
    g_free(program->sources);
    g_free(program->flows);
    g_free(program->is_read);
    g_free(program);
}

struct reading {
    Program *program;
    const index_vec *files;
    struct progress *progress;
};

static void read_file(size_t index, void *context) {
    const struct reading *reading = context;
    Program *program = reading->program;
    uint32_t file = reading->files->items[index];
    if (!progress_advance(reading->progress, 1, NULL) || program->is_read[file])
        return;
    g_autoptr(Tree) tree =
        tree_parse(language_of(spectrum_path(program->spectrum, file)), program->sources[file]);
    program->flows[file] = flow_new(tree);
    program->is_read[file] = true;
}

static bool in_one_function(const Graph *graph, uint32_t one, uint32_t other) {
    return lines_share_function(graph->spectrum, graph->nodes.items[one].element,
                                graph->nodes.items[other].element);
}

// A line follows the one before it in its function, and the last one that as many runs cover,
// which is where the runs that skip the lines in between come from.
static void add_order_edges(Graph *graph, const uint32_t *failing, const uint32_t *passing) {
    g_auto(index_vec) open = {0};
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        if (graph->nodes.items[node].has_syntax)
            continue;
        uint32_t line = graph->nodes.items[node].element;
        if (node > 0 && !in_one_function(graph, node - 1, node))
            open.count = 0;
        if (open.count > 0) {
            graph_add_edge(graph, (struct edge){node - 1, node, EDGE_ORDER, NONE, NULL});
            graph->nodes.items[node - 1].is_outlet = false;
        }
        for (; open.count > 0; open.count--) {
            uint32_t earlier = graph->nodes.items[*VEC_LAST(&open)].element;
            if (failing[earlier] >= failing[line] && passing[earlier] >= passing[line])
                break;
        }
        if (open.count > 0)
            graph_add_edge(graph, (struct edge){*VEC_LAST(&open), node, EDGE_ORDER, NONE, NULL});
        graph->nodes.items[node].is_outlet = true;
        VEC_PUSH(&open, node);
    }
}

// Functions are joined where as many failing and passing runs cover a line of each.
static void join_functions(Graph *graph, const uint32_t *failing, const uint32_t *passing) {
    g_autofree uint64_t *keys = g_new(uint64_t, graph->nodes.count + 1);
    g_autoptr(GHashTable) last = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (uint32_t node = 0; node < graph->nodes.count; node++) {
        uint32_t line = graph->nodes.items[node].element;
        if (graph->nodes.items[node].has_syntax)
            continue;
        keys[node] = bits_mix((uint64_t)failing[line] << 32 | passing[line]);
        const uint64_t *twin = g_hash_table_lookup(last, &keys[node]);
        if (twin && !in_one_function(graph, (uint32_t)(twin - keys), node))
            graph_add_edge(graph, (struct edge){(uint32_t)(twin - keys), node, EDGE_ORDER, NONE,
                                                "same counts"});
        g_hash_table_add(last, &keys[node]);
    }
}

static uint32_t node_at(const Graph *graph, const Program *program, uint32_t line_number) {
    uint32_t line = place_order_find(program->lines, program->spectrum, 0, line_number);
    return line == NONE ? NONE : graph->node_of[line];
}

static void add_dependences(Graph *graph, const Program *program) {
    VEC_EACH(node, &graph->nodes)
        node->has_syntax = true;
    VEC_EACH(dependence, program->dependences) {
        uint32_t from = node_at(graph, program, dependence->from);
        graph_add_edge(graph, (struct edge){from, node_at(graph, program, dependence->to),
                                            EDGE_DATA, NONE, dependence->variable});
        if (from != NONE && dependence->to == 0)
            graph->nodes.items[from].is_outlet = true;
    }
}

Graph *program_graph(Program *program, const uint32_t *failing, const uint32_t *passing,
                     struct progress *progress, GError **error) {
    const Spectrum *spectrum = program->spectrum;
    g_autoptr(Graph) graph = graph_new(spectrum);
    g_auto(index_vec) files = {0};
    for (size_t i = 0; i < spectrum_line_count(spectrum); i++) {
        uint32_t line = program->lines->elements[i];
        if (failing[line] == 0)
            continue;
        if (files.count == 0 || *VEC_LAST(&files) != spectrum_line(spectrum, line)->file)
            VEC_PUSH(&files, spectrum_line(spectrum, line)->file);
        graph_add_node(graph, (struct node){.element = line});
    }

    g_mutex_lock(&program->lock);
    progress_begin(progress, "Building the graph", files.count);
    if (!program->branches.elements)
        program->branches = place_order_new(spectrum, LAYER_BRANCH);
    parallel_for(files.count, read_file, &(struct reading){program, &files, progress});
    g_mutex_unlock(&program->lock);
    if (!progress_advance(progress, 0, error))
        return NULL;

    if (program->dependences)
        add_dependences(graph, program);
    else
        link_files(graph, program, &files);
    add_order_edges(graph, failing, passing);
    join_functions(graph, failing, passing);
    graph_finish(graph);
    return g_steal_pointer(&graph);
}
