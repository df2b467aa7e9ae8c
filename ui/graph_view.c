// The explanation subgraph, to walk through, with its story beside it.
#include "analysis/narration.h"
#include "base/text.h"
#include "ui/diagram.h"

enum {
    WIDTH_FOR_SIDE_PANE = 116,
    SIDE_PANE = 38,
    BOTTOM_PANE = 4,
    EXPANSION = 3,
    MOST_BOXES = 60,
    SIDESTEP = 16,
    USUAL_STATES = 6, // an automaton has more edges for each box
};

// A node that the user has brought in from another.
struct addition {
    uint32_t node, parent;
};

struct state {
    bool is_about_line, shows_attention;
    uint32_t line;
    int size; // 0 until it is first drawn
    VEC(struct addition) additions;
    uint32_t generation; // that the additions and the diagram belong to

    Diagram diagram;
    uint32_t picked; // an edge, plus one
    uint32_t shown;  // the node that was last scrolled into view, plus one
    int left, top;
    struct rect area;
};

static size_t size_of(const struct state *state, const Explanation *explanation) {
    return (size_t)MIN(state->size, (int)explanation->nodes.count);
}

static uint32_t other_end(const Diagram *diagram, uint32_t edge) {
    const struct edge *ends = &diagram->explanation->graph->edges.items[edge];
    return ends->from == diagram->node ? ends->to : ends->to == diagram->node ? ends->from : NONE;
}

// False while there is no explanation yet.
static bool refresh(struct app *app, struct state *state) {
    Diagram *diagram = &state->diagram;
    // A model's suspects owe more to the changes that were tried than the GAT knows.
    if (state->size == 0 && analysis_model(app->analysis) && app->suspect != NONE) {
        state->is_about_line = analysis_evidence(app->analysis)->ef[app->suspect] > 0;
        state->line = app->suspect;
    }
    if (state->size == 0)
        state->size = analysis_network(app->analysis) ? USUAL_STATES : USUAL_SUBGRAPH;
    if (state->generation != analysis_generation(app->analysis)) {
        state->additions.count = state->picked = 0;
        diagram_clear(diagram);
    }
    state->generation = analysis_generation(app->analysis);
    const Explanation *explanation = analysis_explanation(
        app->analysis, app->method.augmenter, state->is_about_line ? state->line : NONE, NULL);
    if (!explanation) {
        diagram_clear(diagram);
        return false;
    }
    g_auto(index_vec) nodes = {0};
    for (size_t i = 0; i < size_of(state, explanation); i++)
        VEC_PUSH(&nodes, explanation->nodes.items[i]);
    VEC_EACH(added, &state->additions)
        if (indices_have(&nodes, added->parent) && !indices_have(&nodes, added->node))
            VEC_PUSH(&nodes, added->node);
    diagram_show(app, diagram, explanation, &nodes, state->area.width);
    diagram->weights =
        state->shows_attention ? explanation->masks->attention : explanation->masks->edges;
    uint32_t node = app->suspect == NONE ? NONE : explanation->graph->node_of[app->suspect];
    diagram->node = indices_have(&diagram->nodes, node) ? node : NONE;
    diagram->edge = state->picked - 1;
    if (!indices_have(&diagram->edges, diagram->edge) || other_end(diagram, diagram->edge) == NONE)
        diagram->edge = NONE;

    app->subgraph.count = 0;
    app->subgraph_generation = state->generation;
    VEC_EACH(shown, &diagram->nodes)
        VEC_PUSH(&app->subgraph, explanation->graph->nodes.items[*shown].element);
    return true;
}

static void draw_story(struct app *app, const struct state *state, struct rect area, bool is_tall) {
    const Diagram *diagram = &state->diagram;
    const Explanation *explanation = diagram->explanation;
    const char *caveat = narrate_caveat(explanation, diagram->nodes.items, diagram->nodes.count);
    if (diagram->node == NONE)
        draw_paragraph(&area, ROLE_WARNING,
                       "The selected line is outside this subgraph; s explains it.");
    if (diagram->edge != NONE) {
        g_autofree char *sentence = narrate_edge(app->analysis, explanation->graph, diagram->edge);
        g_autofree char *text = g_strdup_printf("%s Mask %.2f, attention %.2f.", sentence,
                                                explanation->masks->edges[diagram->edge],
                                                explanation->masks->attention[diagram->edge]);
        draw_paragraph(&area, ROLE_ACCENT, text);
    }
    if (caveat)
        draw_paragraph(&area, ROLE_WARNING, caveat);
    g_auto(index_vec) chain =
        explanation_chain(explanation, &diagram->edges,
                          diagram->node == NONE ? diagram->nodes.items[0] : diagram->node);
    g_autoptr(GString) story = g_string_new(NULL);
    VEC_EACH(edge, &chain) {
        g_autofree char *sentence = narrate_edge(app->analysis, explanation->graph, *edge);
        g_string_append_printf(story, "%s%s",
                               story->len == 0 ? ""
                               : is_tall       ? "\n"
                                               : " ",
                               sentence);
    }
    g_autofree char *features = narrate_features(explanation);
    g_autofree char *prediction = narrate_prediction(explanation, size_of(state, explanation));
    if (!is_tall) {
        struct pen pen = pen_at(cut_bottom(&area, area.height > 2), 0, ROLE_TEXT);
        pen_printf(&pen, ROLE_DIM, "Features that mattered: %s", features);
        draw_paragraph(&area, ROLE_TEXT, story->str);
        return;
    }
    const char *const parts[][2] = {{"The chain", story->str},
                                    {"Features that mattered", features},
                                    {"Prediction", prediction}};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        draw_paragraph(&area, ROLE_STRONG, parts[i][0]);
        draw_paragraph(&area, ROLE_TEXT, parts[i][1]);
        cut_top(&area, 1);
    }
}

static void draw_ways_out(const struct app *app, const Diagram *diagram, struct rect area) {
    const Graph *graph = diagram->explanation->graph;
    if (diagram->node == NONE) {
        draw_paragraph(&area, ROLE_WARNING, "The selected state is not drawn; s starts from it.");
        return;
    }
    const char *words = analysis_network(app->analysis)->words[diagram->node];
    g_autofree char *arrivals = g_strconcat("Led into by:  ", words, NULL);
    if (*words)
        draw_paragraph(&area, ROLE_STRONG, arrivals);
    for (uint32_t i = graph->leaving[diagram->node]; i < graph->leaving[diagram->node + 1]; i++) {
        g_autofree char *sentence = narrate_edge(app->analysis, graph, graph->outgoing[i]);
        draw_paragraph(&area, graph->outgoing[i] == diagram->edge ? ROLE_ACCENT : ROLE_TEXT,
                       sentence);
    }
}

static void draw_title(const struct app *app, const struct state *state, struct rect row) {
    const Diagram *diagram = &state->diagram;
    g_autofree char *first =
        narrate_node(app->analysis, diagram->explanation->graph, diagram->nodes.items[0]);
    struct pen pen = pen_at(row, 0, ROLE_TEXT);
    bool more[] = {state->left > 0, state->top > 0,
                   state->top + state->area.height < diagram->layout.height,
                   state->left + state->area.width < diagram->layout.width};
    const char *arrows[] = {"<", glyph(GLYPH_RISE), glyph(GLYPH_FALL), ">"};
    for (size_t i = G_N_ELEMENTS(more); i-- > 0;)
        pen_write_right(&pen, ROLE_ACCENT, more[i] ? arrows[i] : " ");
    if (analysis_network(app->analysis)) {
        pen_printf(&pen, ROLE_STRONG, " The automaton around %s", first);
        pen_printf(&pen, ROLE_DIM, "  %zu of %zu states", diagram->nodes.count,
                   diagram->explanation->graph->nodes.count);
        return;
    }
    pen_printf(&pen, ROLE_STRONG, " Why %s",
               state->is_about_line                        ? first
               : analysis_model(app->analysis)             ? "the model fails"
               : analysis_focus(app->analysis)->count != 1 ? "tests fail"
                                                           : "this test fails");
    pen_printf(&pen, ROLE_DIM, "  %zu line%s, weighed by %s", diagram->nodes.count,
               plural(diagram->nodes.count), state->shows_attention ? "attention" : "mask");
    diagram_draw_legend(diagram, &pen);
}

// The selection is centred when it changes and is not wholly in view. Otherwise the user pans.
static void scroll(struct state *state) {
    const Diagram *diagram = &state->diagram;
    uint32_t node = diagram->node == NONE ? diagram->nodes.items[0] : diagram->node;
    struct rect box = diagram_box(diagram, node)->rect;
    if (state->shown != node + 1) {
        if (box.y < state->top + 2 || box.y + box.height + 2 > state->top + state->area.height)
            state->top = box.y - (state->area.height - box.height) / 2;
        state->left = MAX(MIN(state->left, box.x), box.x + box.width - state->area.width);
    }
    state->shown = node + 1;
    state->top = MAX(MIN(state->top, diagram->layout.height - state->area.height), 0);
    state->left = MAX(MIN(state->left, diagram->layout.width - state->area.width), 0);
}

static void draw(struct app *app, void *data, struct rect whole) {
    struct state *state = data;
    struct rect area = whole;
    bool is_wide = area.width >= WIDTH_FOR_SIDE_PANE;
    struct rect story = is_wide ? cut_right(&area, SIDE_PANE)
                                : cut_bottom(&area, MIN(BOTTOM_PANE, area.height / 4));
    struct rect title = cut_top(&area, 1);
    state->area = area;
    if (!refresh(app, state) || state->diagram.nodes.count == 0) {
        draw_notice(whole,
                    state->diagram.explanation
                        ? "There is nothing to explain: no failing test runs a ranked line here."
                    : analysis_progress(app->analysis, NULL) ? "Working out the explanation."
                                                             : "Stopped; s starts again.");
        return;
    }
    scroll(state);
    app_add_zone(app, area, ACTION_NONE, PANE_BOX, 0);
    draw_title(app, state, title);
    diagram_draw(app, &state->diagram, area, state->left, state->top);
    if (is_wide) {
        draw_divider(cut_left(&story, 1));
    } else {
        struct pen rule = pen_at(cut_top(&story, 1), 0, ROLE_TEXT);
        pen_repeat(&rule, ROLE_BORDER, GLYPH_ACROSS);
    }
    cut_left(&story, 1);
    if (analysis_network(app->analysis))
        draw_ways_out(app, &state->diagram, story);
    else
        draw_story(app, state, story, is_wide);
}

static void select_node(struct app *app, const Diagram *diagram, uint32_t node) {
    if (node != NONE)
        app_select(app, diagram->explanation->graph->nodes.items[node].element);
}

// The next box in the order of reading, forwards or backwards; or NONE.
static uint32_t next_in_reading(const Diagram *diagram, int direction, int least_layers) {
    const struct box *here = diagram_box(diagram, diagram->node);
    uint32_t best = NONE;
    int nearest = INT_MAX;
    VEC_EACH(node, &diagram->nodes) {
        const struct box *box = diagram_box(diagram, *node);
        int distance = direction * ((box->layer - here->layer) * (diagram->layout.width + 1) +
                                    box->rect.x - here->rect.x);
        if (distance > 0 && distance < nearest &&
            direction * (box->layer - here->layer) >= least_layers) {
            nearest = distance;
            best = *node;
        }
    }
    return best;
}

// Follows the picked edge if it leads that way, or else the heaviest of the shortest that do.
static uint32_t along_an_edge(const Diagram *diagram, int direction) {
    uint32_t best = NONE;
    float strongest = -FLT_MAX;
    VEC_EACH(edge, &diagram->edges) {
        uint32_t other = other_end(diagram, *edge);
        int layers = other == NONE ? 0
                                   : direction * (diagram_box(diagram, other)->layer -
                                                  diagram_box(diagram, diagram->node)->layer);
        float strength = *edge == diagram->edge ? FLT_MAX : diagram->weights[*edge] - (float)layers;
        if (layers > 0 && strength > strongest) {
            strongest = strength;
            best = other;
        }
    }
    return best != NONE ? best : next_in_reading(diagram, direction, 1);
}

static void pick_next_edge(struct state *state) {
    const Diagram *diagram = &state->diagram;
    size_t start = 0;
    while (start < diagram->edges.count && diagram->edges.items[start] != diagram->edge)
        start++;
    for (size_t i = 1; i <= diagram->edges.count; i++) {
        uint32_t edge = diagram->edges.items[(start + i) % diagram->edges.count];
        if (other_end(diagram, edge) != NONE) {
            state->picked = edge + 1;
            return;
        }
    }
}

static void expand(struct app *app, struct state *state) {
    const Diagram *diagram = &state->diagram;
    size_t before = state->additions.count;
    g_auto(index_vec) nodes = {0};
    VEC_EACH(shown, &diagram->nodes)
        VEC_PUSH(&nodes, *shown);
    for (int i = 0; i < EXPANSION && nodes.count < MOST_BOXES; i++) {
        uint32_t node = explanation_best_neighbour(diagram->explanation, diagram->node, &nodes);
        if (node == NONE)
            break;
        VEC_PUSH(&nodes, node);
        VEC_PUSH(&state->additions, (struct addition){node, diagram->node});
    }
    if (state->additions.count == before)
        app_say(app, diagram->nodes.count < MOST_BOXES ? "All its neighbours are on show."
                                                       : "The drawing is full; z folds a line.");
}

static bool fold(struct state *state) {
    size_t kept = 0;
    VEC_EACH(added, &state->additions)
        if (added->parent != state->diagram.node)
            state->additions.items[kept++] = *added;
    bool folded = kept < state->additions.count;
    state->additions.count = kept;
    return folded;
}

static void click(struct app *app, struct state *state, const struct event *event) {
    const Diagram *diagram = &state->diagram;
    uint32_t clicked = (uint32_t)event->value;
    if (event->pane == PANE_WIRE && indices_have(&diagram->edges, clicked)) {
        const struct edge *edge = &diagram->explanation->graph->edges.items[clicked];
        state->picked = clicked + 1;
        select_node(app, diagram, edge->to == diagram->node ? edge->from : edge->to);
    } else if (event->pane == PANE_BOX && clicked != diagram->node) {
        select_node(app, diagram, indices_have(&diagram->nodes, clicked) ? clicked : NONE);
    } else if (event->pane == PANE_BOX && !fold(state)) {
        expand(app, state);
    }
}

static bool walk(struct app *app, struct state *state, enum action action) {
    const Diagram *diagram = &state->diagram;
    if (action != ACTION_UP && action != ACTION_DOWN && action != ACTION_LEFT &&
        action != ACTION_RIGHT && action != ACTION_PANE && action != ACTION_EXPAND &&
        action != ACTION_FOLD)
        return false;
    state->shown = 0;
    if (diagram->node == NONE)
        select_node(app, diagram, diagram->nodes.items[0]);
    else if (action == ACTION_UP || action == ACTION_DOWN)
        select_node(app, diagram, along_an_edge(diagram, action == ACTION_UP ? -1 : 1));
    else if (action == ACTION_LEFT || action == ACTION_RIGHT)
        select_node(app, diagram, next_in_reading(diagram, action == ACTION_LEFT ? -1 : 1, 0));
    else if (action == ACTION_PANE)
        pick_next_edge(state);
    else if (action == ACTION_EXPAND)
        expand(app, state);
    else if (!fold(state))
        app_say(app, "Nothing was opened from this line.");
    return true;
}

static bool handle(struct app *app, void *data, const struct event *event) {
    struct state *state = data;
    bool is_ready = refresh(app, state) && state->diagram.nodes.count > 0;
    size_t top = (size_t)state->top;
    if (event->action == ACTION_SCOPE) {
        analysis_retry(app->analysis);
        bool restarts = !state->diagram.explanation;
        state->is_about_line ^= !restarts && (!state->is_about_line || state->line == app->suspect);
        state->line = app->suspect;
        state->additions.count = state->shown = 0;
    } else if (event->action == ACTION_OPEN) {
        app->view = 0;
    } else if (event->action == ACTION_WEIGHTS) {
        state->shows_attention ^= true;
    } else if (event->action == ACTION_GROW || event->action == ACTION_SHRINK) {
        int size = is_ready ? (int)size_of(state, state->diagram.explanation) : state->size;
        state->size = CLAMP(size + (event->action == ACTION_GROW ? 1 : -1), 1, LARGEST_SUBGRAPH);
        state->shown = 0;
    } else if (event->action == ACTION_PAN_LEFT || event->action == ACTION_PAN_RIGHT) {
        state->left += event->action == ACTION_PAN_LEFT ? -SIDESTEP : SIDESTEP;
    } else if (is_ready && event->action == ACTION_POINT) {
        click(app, state, event);
    } else if (!is_ready || !walk(app, state, event->action)) {
        if (!event_moves(event, &top, (size_t)state->diagram.layout.height, state->area.height))
            return false;
        state->top = (int)top;
    }
    return true;
}

static void clear(void *data) {
    struct state *state = data;
    diagram_clear(&state->diagram);
    VEC_FREE(&state->additions);
}

const struct view graph_view = {.name = "graph",
                                .key = '3',
                                .state_size = sizeof(struct state),
                                .draw = draw,
                                .handle = handle,
                                .clear = clear};
