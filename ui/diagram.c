#include "ui/diagram.h"

#include "analysis/narration.h"
#include "base/text.h"
#include "ui/entries.h"

enum {
    NARROWEST_BOX = 22,
    WIDEST_BOX = 44,
    LONGEST_LABEL = 20,
};

static const float HEAVY = 0.5F;

enum piece {
    ACROSS,
    DOWN,
    DOWN_THEN_RIGHT,
    DOWN_THEN_LEFT,
    RIGHT_THEN_DOWN,
    LEFT_THEN_DOWN,
    PIECE_COUNT
};

// By kind: light, heavy, and in ASCII, where bold alone shows weight.
static const char *const PIECES[EDGE_KIND_COUNT][3][PIECE_COUNT] = {
    [EDGE_DATA] = {{"─", "│", "╰", "╯", "╮", "╭"},
                   {"━", "┃", "┗", "┛", "┓", "┏"},
                   {"-", "|", "'", "'", ".", "."}},
    [EDGE_CONTROL] = {{"╌", "╎", "╰", "╯", "╮", "╭"},
                      {"╍", "╏", "┗", "┛", "┓", "┏"},
                      {".", ":", ":", ":", ".", "."}},
    [EDGE_CALL] = {{"═", "║", "╚", "╝", "╗", "╔"},
                   {"═", "║", "╚", "╝", "╗", "╔"},
                   {"=", "#", "#", "#", "#", "#"}},
    [EDGE_ORDER] = {{"┈", "┊", "╰", "╯", "╮", "╭"},
                    {"┉", "┋", "┗", "┛", "┓", "┏"},
                    {"~", "!", "'", "'", ".", "."}},
};

static uint32_t element_of(const Diagram *diagram, uint32_t node) {
    return diagram->explanation->graph->nodes.items[node].element;
}

static size_t box_number(const Diagram *diagram, uint32_t node) {
    size_t number = 0;
    while (number < diagram->nodes.count && diagram->nodes.items[number] != node)
        number++;
    return number;
}

const struct box *diagram_box(const Diagram *diagram, uint32_t node) {
    size_t number = box_number(diagram, node);
    return number < diagram->layout.box_count ? &diagram->layout.boxes.items[number] : NULL;
}

void diagram_show(const struct app *app, Diagram *diagram, const Explanation *explanation,
                  const index_vec *nodes, int width) {
    if (diagram->explanation == explanation && diagram->width == width &&
        diagram->nodes.count == nodes->count &&
        (nodes->count == 0 ||
         memcmp(diagram->nodes.items, nodes->items, nodes->count * sizeof *nodes->items) == 0))
        return;
    diagram_clear(diagram);
    *diagram =
        (Diagram){explanation, .edges = explanation_edges(explanation, nodes->items, nodes->count),
                  .width = width};
    VEC_EACH(node, nodes)
        VEC_PUSH(&diagram->nodes, *node);
    const Graph *graph = diagram->explanation->graph;
    int widest = CLAMP(width * 5 / 12 - 1, NARROWEST_BOX, WIDEST_BOX);
    VEC_EACH(node, &diagram->nodes) {
        g_autofree char *place = narrate_node(app->analysis, graph, *node);
        g_autofree char *code = analysis_code(app->analysis, element_of(diagram, *node));
        int wanted = MAX(text_width(place) + SCORE_WIDTH + 5, text_width(code) + 4);
        VEC_PUSH(&diagram->layout.boxes, (struct box){.rect.width = MIN(wanted, widest)});
    }
    VEC_EACH(edge, &diagram->edges)
        VEC_PUSH(&diagram->layout.wires,
                 (struct wire){box_number(diagram, graph->edges.items[*edge].from),
                               box_number(diagram, graph->edges.items[*edge].to),
                               edge_returns(graph, &graph->edges.items[*edge]), false});
    layout_arrange(&diagram->layout, width);
}

void diagram_clear(Diagram *diagram) {
    VEC_FREE(&diagram->nodes);
    VEC_FREE(&diagram->edges);
    layout_clear(&diagram->layout);
    *diagram = (Diagram){0};
}

struct canvas {
    struct app *app;
    const Diagram *diagram;
    struct rect area;
    int x, y; // where the drawing's corner is on the screen
};

static struct pen pen_on(const struct canvas *canvas, int x, int y, int width) {
    return (struct pen){canvas->x + x, canvas->y + y, canvas->x + x + width, ROLE_TEXT};
}

static void add_zone(const struct canvas *canvas, struct rect rect, int pane, uint32_t value) {
    rect.x += canvas->x;
    rect.y += canvas->y;
    app_add_zone(canvas->app, rect_within(rect, canvas->area), ACTION_POINT, pane, value);
}

static void draw_node(const struct canvas *canvas, uint32_t node, struct rect rect) {
    struct app *app = canvas->app;
    uint32_t line = element_of(canvas->diagram, node);
    bool is_selected = node == canvas->diagram->node;
    enum role border = is_selected ? ROLE_ACCENT : ROLE_BORDER;
    static const enum glyph sides[BOX_HEIGHT][2] = {{GLYPH_TOP_LEFT, GLYPH_TOP_RIGHT},
                                                    {GLYPH_DOWN, GLYPH_DOWN},
                                                    {GLYPH_BOTTOM_LEFT, GLYPH_BOTTOM_RIGHT}};
    struct pen pens[BOX_HEIGHT];
    for (int row = 0; row < BOX_HEIGHT; row++) {
        pens[row] = pen_on(canvas, rect.x, rect.y + row, rect.width);
        pen_write(&pens[row], border, glyph(sides[row][0]));
        pen_write_right(&pens[row], border, glyph(sides[row][1]));
    }
    const Ranking *ranking = analysis_ranking(app->analysis, &app->method, LEVEL_LINE);
    const struct entry *entry = ranking_entry_of(ranking, line);
    g_autofree char *label = narrate_node(app->analysis, canvas->diagram->explanation->graph, node);
    if (entry)
        draw_score(&pens[0], entry_heat(app, ranking, entry), entry->score);
    pen_write(&pens[0], ROLE_ACCENT, is_selected ? glyph(GLYPH_POINTER) : " ");
    pen_write_tail(&pens[0], is_selected ? ROLE_ACCENT : ROLE_STRONG, label);
    pen_skip(&pens[0], 1);
    pen_repeat(&pens[0], border, GLYPH_ACROSS);
    pen_repeat(&pens[2], border, GLYPH_ACROSS);

    struct pen code = pen_at((struct rect){pens[1].x, pens[1].y, pen_room(&pens[1]), 1}, 0,
                             is_selected ? ROLE_SELECTED : ROLE_TEXT);
    pen_skip(&code, 1);
    struct place place = analysis_place(app->analysis, line);
    const char *function = analysis_function(app->analysis, line);
    if (place.state == PLACE_EXACT)
        draw_code_line(app, &code, spectrum_line(app_spectrum(app), line)->file, place.line, -1);
    else if (function)
        pen_write(&code, ROLE_DIM, function);
    add_zone(canvas, rect, PANE_BOX, node);
}

static const char *piece_of(enum edge_kind kind, bool is_heavy, enum piece piece) {
    return PIECES[kind][draw_is_ascii() ? 2 : is_heavy][piece];
}

static enum role role_of(const Diagram *diagram, uint32_t number) {
    const struct edge *edge = &diagram->explanation->graph->edges.items[number];
    if (number == diagram->edge)
        return ROLE_MATCH;
    if (edge->from == diagram->node || edge->to == diagram->node)
        return diagram->weights[number] >= HEAVY ? ROLE_ACCENT : (enum role)TOKEN_FUNCTION;
    return diagram->weights[number] >= HEAVY ? ROLE_STRONG : ROLE_DIM;
}

static void fill(const struct canvas *canvas, uint32_t edge, struct rect rect, const char *text) {
    for (int i = 0; i < rect.width * rect.height; i++) {
        struct pen pen = pen_on(canvas, rect.x + i % rect.width, rect.y + i / rect.width, 1);
        pen_write(&pen, role_of(canvas->diagram, edge), text);
    }
    add_zone(canvas, rect, PANE_WIRE, edge);
}

// In passes, so that a line across goes behind those that go down.
static void draw_stretch(const struct canvas *canvas, const struct stretch *s, int pass) {
    uint32_t number = canvas->diagram->edges.items[s->wire];
    const struct edge *edge = &canvas->diagram->explanation->graph->edges.items[number];
    bool is_heavy = canvas->diagram->weights[number] >= HEAVY;
    bool goes_right = s->lower_x > s->upper_x;
    if (pass == 0) {
        fill(canvas, number,
             (struct rect){MIN(s->upper_x, s->lower_x), s->turn, ABS(s->upper_x - s->lower_x), 1},
             piece_of(edge->kind, is_heavy, ACROSS));
        return;
    }
    const char *down = piece_of(edge->kind, is_heavy, DOWN);
    fill(canvas, number, (struct rect){s->upper_x, s->top, 1, s->turn - s->top}, down);
    fill(canvas, number,
         (struct rect){s->lower_x, s->turn, 1,
                       s->bottom + 1 - s->turn + (s->is_last ? 0 : BOX_HEIGHT)},
         down);
    if (s->upper_x != s->lower_x) {
        fill(canvas, number, (struct rect){s->upper_x, s->turn, 1, 1},
             piece_of(edge->kind, is_heavy, goes_right ? DOWN_THEN_RIGHT : DOWN_THEN_LEFT));
        fill(canvas, number, (struct rect){s->lower_x, s->turn, 1, 1},
             piece_of(edge->kind, is_heavy, goes_right ? RIGHT_THEN_DOWN : LEFT_THEN_DOWN));
    }
    bool goes_up = canvas->diagram->layout.wires.items[s->wire].goes_up;
    if (goes_up && s->is_first)
        fill(canvas, number, (struct rect){s->upper_x, s->top - 1, 1, 1}, glyph(GLYPH_RISE));
    if (!goes_up && s->is_last)
        fill(canvas, number, (struct rect){s->lower_x, s->bottom, 1, 1}, glyph(GLYPH_FALL));
}

// Beside the line's lower end: to the right, unless only the left has room and no other label.
static void draw_label(const struct canvas *canvas, const struct stretch *s) {
    const Diagram *diagram = canvas->diagram;
    const struct edge *edge =
        &diagram->explanation->graph->edges.items[diagram->edges.items[s->wire]];
    if (!s->is_last || edge->kind != EDGE_DATA || !edge->label)
        return;
    int right = MAX(diagram->layout.width, canvas->area.width) - s->lower_x - 1;
    int left = s->lower_x;
    VEC_EACH(other, &diagram->layout.stretches) {
        if (other->bottom == s->bottom && other->lower_x > s->lower_x)
            right = MIN(right, other->lower_x - s->lower_x - 2);
        else if (other->bottom == s->bottom && other->lower_x < s->lower_x)
            left =
                MIN(left, s->lower_x - other->lower_x - 2 - (other->is_last ? LONGEST_LABEL : 0));
    }
    int width = MIN(text_width(edge->label), LONGEST_LABEL);
    struct pen pen =
        right < width && left > right
            ? pen_on(canvas, s->lower_x - MIN(width, left), s->bottom, MIN(width, left))
            : pen_on(canvas, s->lower_x + 1, s->bottom, MIN(width, MAX(right, 0)));
    pen_write(&pen, (enum role)TOKEN_CONSTANT, edge->label);
}

void diagram_draw(struct app *app, const Diagram *diagram, struct rect area, int left, int top) {
    struct canvas canvas = {app, diagram, area, area.x - left, area.y - top};
    draw_clip(&area);
    for (size_t i = 0; i < diagram->nodes.count; i++)
        draw_node(&canvas, diagram->nodes.items[i], diagram->layout.boxes.items[i].rect);
    for (int pass = 0; pass < 2; pass++)
        VEC_EACH(stretch, &diagram->layout.stretches)
            draw_stretch(&canvas, stretch, pass);
    VEC_EACH(stretch, &diagram->layout.stretches)
        draw_label(&canvas, stretch);
    draw_clip(NULL);
}

void diagram_draw_legend(const Diagram *diagram, struct pen *pen) {
    bool has[EDGE_KIND_COUNT] = {0};
    VEC_EACH(edge, &diagram->edges)
        has[diagram->explanation->graph->edges.items[*edge].kind] = true;
    for (int kind = 0; kind < EDGE_KIND_COUNT; kind++)
        if (has[kind] && pen_room(pen) > (int)strlen(EDGE_KIND_NAMES[kind]) + 4) {
            pen_printf(pen, ROLE_TEXT, "  %s", piece_of(kind, false, DOWN));
            pen_printf(pen, ROLE_DIM, " %s", EDGE_KIND_NAMES[kind]);
        }
}
