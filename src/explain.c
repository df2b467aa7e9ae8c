#include "analysis/narration.h"
#include "base/files.h"
#include "base/text.h"
#include "src/command.h"
#include "src/console.h"
#include "src/json.h"
#include "src/table.h"

struct subgraph {
    Analysis *analysis;
    struct method method;
    uint32_t line; // that is explained, or NONE
    const Explanation *explanation;
    index_vec nodes, edges;
    uint32_t *positions; // of each node of the graph in `nodes`
};

static uint32_t element_of(const struct subgraph *subgraph, uint32_t node) {
    return subgraph->explanation->graph->nodes.items[node].element;
}

static void write_text(const struct subgraph *subgraph) {
    const Explanation *explanation = subgraph->explanation;
    struct table table = {.alignment = "rll"};
    table_add_headings(&table, "weight place code");
    VEC_EACH(node, &subgraph->nodes) {
        struct place place = analysis_place(subgraph->analysis, element_of(subgraph, *node));
        g_autofree char *code = analysis_code(subgraph->analysis, element_of(subgraph, *node));
        table_add(&table, "%.2f", explanation->masks->nodes[*node]);
        table_add(&table, "%s:%u", place.path, place.line);
        table_add(&table, "%s", code);
    }
    table_write(&table, stdout);
    putchar('\n');
    table = (struct table){.alignment = "rrll"};
    table_add_headings(&table, "mask attention kind edge");
    VEC_EACH(edge, &subgraph->edges) {
        g_autofree char *sentence = narrate_edge(subgraph->analysis, explanation->graph, *edge);
        table_add(&table, "%.2f", explanation->masks->edges[*edge]);
        table_add(&table, "%.2f", explanation->masks->attention[*edge]);
        table_add(&table, "%s", EDGE_KIND_NAMES[explanation->graph->edges.items[*edge].kind]);
        table_add(&table, "%s", sentence);
    }
    table_write(&table, stdout);
    g_auto(index_vec) chain =
        explanation_chain(explanation, &subgraph->edges, explanation->nodes.items[0]);
    VEC_EACH(edge, &chain) {
        g_autofree char *sentence = narrate_edge(subgraph->analysis, explanation->graph, *edge);
        g_autofree char *clean = text_clean(sentence);
        printf("%s  %s\n", edge == chain.items ? "\nThe strongest chain:\n" : "", clean);
    }
    g_autofree char *features = narrate_features(explanation);
    g_autofree char *prediction = narrate_prediction(explanation, subgraph->nodes.count);
    const char *caveat = narrate_caveat(explanation, subgraph->nodes.items, subgraph->nodes.count);
    printf("\nFeatures that mattered: %s.\n%s\n", features, prediction);
    if (caveat)
        puts(caveat);
}

static void write_json(const struct subgraph *subgraph) {
    const Explanation *explanation = subgraph->explanation;
    struct json json = {.out = stdout};
    json_open(&json, NULL, '{');
    json_open(&json, "nodes", '[');
    VEC_EACH(node, &subgraph->nodes) {
        struct place place = analysis_place(subgraph->analysis, element_of(subgraph, *node));
        json_open(&json, NULL, '{');
        json_string(&json, "file", place.path);
        json_number(&json, "line", place.line);
        json_number(&json, "weight", round_off(explanation->masks->nodes[*node]));
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_open(&json, "edges", '[');
    VEC_EACH(number, &subgraph->edges) {
        const struct edge *edge = &explanation->graph->edges.items[*number];
        json_open(&json, NULL, '{');
        json_number(&json, "from", subgraph->positions[edge->from]);
        json_number(&json, "to", subgraph->positions[edge->to]);
        json_string(&json, "kind", EDGE_KIND_NAMES[edge->kind]);
        json_string(&json, "label", edge->label);
        json_number(&json, "weight", round_off(explanation->masks->edges[*number]));
        json_number(&json, "attention", round_off(explanation->masks->attention[*number]));
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_open(&json, "features", '{');
    for (size_t i = 0; i < GAT_FEATURES; i++)
        json_number(&json, GAT_FEATURE_NAMES[i], round_off(explanation->masks->features[i]));
    json_close(&json, '}');
    json_number(&json, "prediction", chance_of(explanation->without[0]));
    json_number(
        &json, "prediction_without_edges",
        chance_of(explanation->without[MIN(subgraph->nodes.count, explanation->nodes.count)]));
    json_strings(&json, "warnings", analysis_warnings(subgraph->analysis));
    json_close(&json, '}');
}

// Graphviz reads entities even in a quoted string.
static void write_dot_text(const char *text) {
    g_autofree char *clean = text_clean(text);
    for (const char *at = clean; *at; at++)
        printf(*at == '"' || *at == '\\' ? "\\%c" : *at == '&' ? "%camp;" : "%c", *at);
}

static void write_dot(const struct subgraph *subgraph) {
    static const char *const styles[EDGE_KIND_COUNT] = {"solid", "dashed", "bold", "dotted"};
    const Explanation *explanation = subgraph->explanation;
    puts("digraph explanation {\n  node [shape=box, style=filled, fontname=monospace];");
    VEC_EACH(node, &subgraph->nodes) {
        g_autofree char *place = narrate_node(subgraph->analysis, explanation->graph, *node);
        g_autofree char *code = analysis_code(subgraph->analysis, element_of(subgraph, *node));
        printf("  n%u [label=\"", subgraph->positions[*node]);
        write_dot_text(place);
        printf("\\l");
        write_dot_text(code);
        printf("\\l\", fillcolor=\"0.08 %.2f 1\"];\n", 0.8 * explanation->masks->nodes[*node]);
    }
    VEC_EACH(number, &subgraph->edges) {
        const struct edge *edge = &explanation->graph->edges.items[*number];
        printf("  n%u -> n%u [style=%s, penwidth=%.1f, label=\"", subgraph->positions[edge->from],
               subgraph->positions[edge->to], styles[edge->kind],
               4 * explanation->masks->edges[*number]);
        write_dot_text(edge->label ? edge->label : "");
        puts("\"];");
    }
    puts("}");
}

static bool focus_on(Analysis *analysis, const char *test, GError **error) {
    g_auto(index_vec) failing = evidence_runs(analysis_evidence(analysis), VERDICT_FAILED);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    VEC_EACH(run, &failing) {
        char *name = analysis_spectrum(analysis)->runs.items[*run].name;
        if (strcmp(name, test) == 0) {
            analysis_set_focus(analysis, run, 1);
            return true;
        }
        g_ptr_array_add(names, name);
    }
    g_autofree char *known = text_list(names, 10);
    return fail(error, "no failing test is named \"%s\". These fail: %s", test, known);
}

static bool find_line(struct subgraph *subgraph, const char *place, GError **error) {
    if (!analysis_parse_place(subgraph->analysis, place, &subgraph->line))
        return fail_as(error, ERROR_USAGE, "--at takes FILE:LINE, not \"%s\"", place);
    return (subgraph->line != NONE &&
            analysis_evidence(subgraph->analysis)->ef[subgraph->line] > 0 &&
            analysis_scope(subgraph->analysis, subgraph->line) == SCOPE_RANKED) ||
           fail(error,
                "%s: is not a ranked line that a failing test runs. `hotline rank` lists those.",
                place);
}

static void *explain(void *context, struct progress *progress, GError **error) {
    struct subgraph *subgraph = context;
    subgraph->explanation = analysis_explanation(subgraph->analysis, subgraph->method.augmenter,
                                                 subgraph->line, progress);
    return subgraph;
}

static bool run_explain(const struct options *options, GError **error) {
    static void (*const writers[])(const struct subgraph *) = {write_text, write_json, write_dot};
    struct subgraph subgraph = {.line = NONE};
    size_t format = 0;
    uint32_t size = USUAL_SUBGRAPH;
    if (!option_choose("--format", options->format, (const char *[]){"text", "json", "dot", NULL},
                       &format, error) ||
        !option_number("--size", options->size, 0, &size, error) ||
        !options_method(options, &subgraph.method, error))
        return false;
    if (size > LARGEST_SUBGRAPH)
        return fail_as(error, ERROR_USAGE, "--size takes at most %d, or 0 for the whole graph",
                       LARGEST_SUBGRAPH);
    struct analysis_options opening = options_for_analysis(options);
    g_autoptr(Analysis) analysis = subgraph.analysis = console_open(&opening, NULL, error);
    if (!analysis || (options->test && !focus_on(analysis, options->test, error)) ||
        (options->at && !find_line(&subgraph, options->at, error)))
        return false;
    if (analysis_network(analysis))
        return fail(error,
                    "explain is for programs. View 3 of `hotline` draws a network's automaton.");
    console_follow(explain, &subgraph, NULL);
    const Explanation *explanation = subgraph.explanation;
    if (explanation->nodes.count == 0)
        return fail(error, "there is nothing to explain: no failing test runs a ranked line.");

    subgraph.positions = indices_new(explanation->graph->nodes.count);
    size_t count = size ? MIN(size, explanation->nodes.count) : explanation->graph->nodes.count;
    for (uint32_t i = 0; i < count; i++) {
        VEC_PUSH(&subgraph.nodes, size ? explanation->nodes.items[i] : i);
        subgraph.positions[subgraph.nodes.items[i]] = i;
    }
    subgraph.edges = explanation_edges(explanation, subgraph.nodes.items, count);
    writers[format](&subgraph);
    VEC_FREE(&subgraph.nodes);
    VEC_FREE(&subgraph.edges);
    g_free(subgraph.positions);
    return true;
}

const struct command explain_command = {
    .name = "explain",
    .usage = "[INPUT...] [--at FILE:LINE] [--test NAME] [--format text|json|dot]",
    .summary = "Print the part of the execution graph that explains the failure.",
    .options = INPUT_OPTIONS "augment at test size format",
    .run = run_explain,
};
