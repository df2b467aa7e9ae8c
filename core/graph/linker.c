// Without types, a name may stand for several things. Each use is joined to the few nearest.
#include "graph/linker.h"

enum {
    MOST_WRITERS = 6,
    MOST_CALLEES = 3,
    MOST_CALLERS = 8, // that are joined straight to the uses of a parameter
    MOST_RETURNS = 16,
    LONGEST_STATEMENT = 50,
};

struct callee {
    uint32_t file;
    uint32_t entry;  // the first node that a call runs, or NONE
    bool has_header; // that node is its header, and sets the parameters
    index_vec returns, callers;
};

// What a name stands for.
struct meaning {
    index_vec writers; // nodes, ascending
    index_vec callees;
};

struct linker {
    Graph *graph;
    const Program *program;
    VEC(struct callee) callees;
    GHashTable *meanings;

    uint32_t file; // being read
    const Flow *flow;
    uint32_t first_callee;
};

static uint32_t exact_element(const struct linker *linker, uint32_t line) {
    return place_order_find(linker->program->lines, linker->graph->spectrum, linker->file, line);
}

// Tools count a statement of several lines on only some of them.
static uint32_t node_at(const struct linker *linker, uint32_t line) {
    const uint32_t *heads = linker->flow->heads;
    uint32_t element = exact_element(linker, line);
    for (uint32_t at = line;
         element == NONE && heads[line] && at > heads[line] && at + LONGEST_STATEMENT > line;)
        element = exact_element(linker, --at);
    for (uint32_t at = line + 1; element == NONE && heads[line] && at <= linker->flow->line_count &&
                                 heads[at] == heads[line] && at < line + LONGEST_STATEMENT;
         at++)
        element = exact_element(linker, at);
    return element == NONE ? NONE : linker->graph->node_of[element];
}

static void meaning_free(void *data) {
    struct meaning *meaning = data;
    VEC_FREE(&meaning->writers);
    VEC_FREE(&meaning->callees);
    g_free(meaning);
}

static char *name_text(const struct linker *linker, uint32_t name) {
    return name == NONE ? NULL : linker->flow->names.strings.items[name];
}

static struct meaning *meaning_of(struct linker *linker, uint32_t name) {
    struct meaning *meaning = g_hash_table_lookup(linker->meanings, name_text(linker, name));
    if (!meaning)
        g_hash_table_insert(linker->meanings, name_text(linker, name),
                            meaning = g_new0(struct meaning, 1));
    return meaning;
}

static void add_callee(struct linker *linker, const struct routine *routine) {
    // Python's header runs when the function is defined, not when it is called.
    const struct language *language =
        language_of(spectrum_path(linker->graph->spectrum, linker->file));
    uint32_t line = language->flow.assignment_declares ? routine->body_line : routine->first_line;
    struct callee callee = {.file = linker->file, .entry = NONE};
    for (; callee.entry == NONE && line <= routine->last_line; line++) {
        uint32_t element = exact_element(linker, line);
        callee.entry = element == NONE ? NONE : linker->graph->node_of[element];
        callee.has_header = line <= routine->body_line && !language->flow.assignment_declares;
    }
    if (callee.entry != NONE && callee.has_header)
        linker->graph->nodes.items[callee.entry].traits |= TRAIT_HEADER;
    VEC_EACH(returning, &routine->returns)
        if (callee.returns.count < MOST_RETURNS && node_at(linker, *returning) != NONE)
            VEC_PUSH(&callee.returns, node_at(linker, *returning));
    if (callee.entry != NONE && routine->name != NONE)
        VEC_PUSH(&meaning_of(linker, routine->name)->callees, (uint32_t)linker->callees.count);
    VEC_PUSH(&linker->callees, callee);
}

static void gather_definitions(struct linker *linker) {
    const Flow *flow = linker->flow;
    const struct place_order *lines = linker->program->lines;
    for (uint32_t i = lines->file_start[linker->file]; i < lines->file_end[linker->file]; i++) {
        uint32_t node = linker->graph->node_of[lines->elements[i]];
        uint32_t line = spectrum_line(linker->graph->spectrum, lines->elements[i])->line;
        if (node == NONE || line > flow->line_count)
            continue;
        linker->graph->nodes.items[node].has_syntax = true;
        linker->graph->nodes.items[node].traits = flow->traits[line];
        // The later lines of a statement feed its first, and run when that does.
        uint32_t head = flow->heads[line] ? node_at(linker, flow->heads[line]) : NONE;
        graph_add_edge(linker->graph, (struct edge){node, head, EDGE_DATA, NONE, NULL});
        graph_add_edge(linker->graph, (struct edge){head, node, EDGE_CONTROL, NONE, NULL});
    }
    VEC_EACH(routine, &flow->routines)
        add_callee(linker, routine);
    VEC_EACH(mention, &flow->mentions) {
        uint32_t node = mention->kind == MENTION_WRITE ? node_at(linker, mention->line) : NONE;
        if (node != NONE)
            VEC_PUSH(&meaning_of(linker, mention->name)->writers, node);
    }
}

static void link_read(struct linker *linker, const struct mention *read, uint32_t node) {
    const index_vec *writers = &meaning_of(linker, read->name)->writers;
    if (!writers->items)
        return;
    size_t after = indices_search(writers->items, writers->count, node);
    size_t end = MIN(MAX(after + MOST_WRITERS / 3, MOST_WRITERS), writers->count);
    for (size_t i = end - MIN(end, MOST_WRITERS); i < end; i++)
        graph_add_edge(linker->graph, (struct edge){writers->items[i], node, EDGE_DATA, NONE,
                                                    name_text(linker, read->name)});
}

static void link_call(struct linker *linker, const struct mention *call, uint32_t node) {
    const index_vec *callees = &meaning_of(linker, call->name)->callees;
    linker->graph->nodes.items[node].is_outlet |= callees->count == 0 && call->kind == MENTION_CALL;
    if (!callees->items || !linker->callees.items)
        return;
    size_t first = indices_search(callees->items, callees->count, linker->first_callee);
    bool is_here =
        first < callees->count && linker->callees.items[callees->items[first]].file == linker->file;
    first = is_here ? first : 0;
    for (size_t i = first; i < MIN(first + MOST_CALLEES, callees->count); i++) {
        struct callee *callee = &linker->callees.items[callees->items[i]];
        if (is_here && callee->file != linker->file)
            break;
        const char *name = name_text(linker, call->name);
        VEC_PUSH(&callee->callers, node);
        graph_add_edge(linker->graph, (struct edge){node, callee->entry, EDGE_CALL, NONE, name});
        for (size_t k = 0; call->kind == MENTION_CALL_FOR_VALUE && k < callee->returns.count; k++)
            graph_add_edge(linker->graph,
                           (struct edge){callee->returns.items[k], node, EDGE_DATA, NONE, name});
    }
}

static void link_mentions(struct linker *linker) {
    VEC_EACH(mention, &linker->flow->mentions) {
        uint32_t node = mention->kind == MENTION_WRITE ? NONE : node_at(linker, mention->line);
        if (node != NONE)
            (mention->kind == MENTION_READ ? link_read : link_call)(linker, mention, node);
    }
}

// An arc names the line that it leads to. Of a compiler's two branches, the first is "true".
static uint32_t find_gate(const struct linker *linker, const struct link *link) {
    const Spectrum *spectrum = linker->graph->spectrum;
    size_t count = 0;
    const uint32_t *branches = place_order_range(&linker->program->branches, spectrum, LAYER_BRANCH,
                                                 linker->file, link->from, &count);
    const char *path = spectrum_path(spectrum, linker->file);
    if (!g_str_has_suffix(path, ".py"))
        return link->is_guarded && count == 2 && !g_str_has_suffix(path, ".java") ? branches[0]
                                                                                  : NONE;
    for (size_t i = 0; link->name == NONE && i < count; i++)
        if (spectrum->elements[LAYER_BRANCH].items[branches[i]].detail == link->to)
            return branches[i];
    return NONE;
}

static void link_within(struct linker *linker) {
    VEC_EACH(link, &linker->flow->links) {
        struct edge edge = {.to = node_at(linker, link->to),
                            .kind = link->name == NONE ? EDGE_CONTROL : EDGE_DATA,
                            .gate = NONE,
                            .label = name_text(linker, link->name)};
        if (edge.to == NONE)
            continue;
        const struct callee *callee =
            link->routine == NONE ? NULL
                                  : &linker->callees.items[linker->first_callee + link->routine];
        if (!callee || callee->has_header) {
            edge.from = callee ? callee->entry : node_at(linker, link->from);
            edge.gate = callee ? NONE : find_gate(linker, link);
            graph_add_edge(linker->graph, edge);
            continue;
        }
        edge.kind = link->name == NONE ? EDGE_CALL : EDGE_DATA;
        for (size_t i = 0; i < MIN(callee->callers.count, MOST_CALLERS); i++) {
            edge.from = callee->callers.items[i];
            graph_add_edge(linker->graph, edge);
        }
    }
}

void link_files(Graph *graph, const Program *program, const index_vec *files) {
    static void (*const passes[])(struct linker *) = {gather_definitions, link_mentions,
                                                      link_within};
    g_autoptr(GHashTable) meanings =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, meaning_free);
    struct linker linker = {.graph = graph, .program = program, .meanings = meanings};
    for (size_t pass = 0; pass < G_N_ELEMENTS(passes); pass++) {
        linker.first_callee = 0;
        VEC_EACH(file, files) {
            linker.file = *file;
            if (!(linker.flow = program->flows[*file]))
                continue;
            passes[pass](&linker);
            linker.first_callee += (uint32_t)linker.flow->routines.count;
        }
    }
    VEC_EACH(callee, &linker.callees) {
        for (size_t i = 0; callee->callers.count == 0 && i < callee->returns.count; i++)
            graph->nodes.items[callee->returns.items[i]].is_outlet = true;
        VEC_FREE(&callee->returns);
        VEC_FREE(&callee->callers);
    }
    VEC_FREE(&linker.callees);
}
