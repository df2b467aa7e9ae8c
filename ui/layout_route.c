// Gives each line its own columns at the boxes, and its own row between the layers.
#include "ui/layout.h"

// Between the lines at a box. Those at its top need room for their labels.
enum {
    TOP_SPACING = 12,
    BOTTOM_SPACING = 3
};

struct port {
    int wish;
    int *column;
};

static int compare_ports(const void *first, const void *second) {
    const struct port *left = first;
    const struct port *right = second;
    return left->wish != right->wish ? ORDER(left->wish, right->wish)
                                     : ORDER(left->column, right->column);
}

// Each line meets the box as near its other end as the box's other lines allow.
static void place_ports(Layout *layout, size_t box, bool at_top) {
    VEC(struct port) ports = {0};
    VEC_EACH(stretch, &layout->stretches) {
        const struct rect *below = &layout->boxes.items[stretch->lower].rect;
        if (at_top && stretch->lower == box)
            VEC_PUSH(&ports, (struct port){stretch->upper_x, &stretch->lower_x});
        else if (!at_top && stretch->upper == box)
            VEC_PUSH(&ports, (struct port){below->x + below->width / 2, &stretch->upper_x});
    }
    VEC_SORT(&ports, compare_ports);
    const struct rect *rect = &layout->boxes.items[box].rect;
    int margin = rect->width > 1 ? 2 : 0;
    int left = (int)ports.count;
    int spacing =
        CLAMP((rect->width - 2 * margin) / MAX(left, 1), 1, at_top ? TOP_SPACING : BOTTOM_SPACING);
    int first = rect->x + margin;
    VEC_EACH(port, &ports) {
        int last = rect->x + rect->width - 1 - margin - --left * spacing;
        *port->column = MIN(MAX(MIN(port->wish, last), first), rect->x + rect->width - 1);
        first = *port->column + spacing;
    }
    VEC_FREE(&ports);
}

static int layer_of(const Layout *layout, const struct stretch *stretch) {
    return layout->boxes.items[stretch->upper].layer;
}

// A line that ends in the column where another starts might run along it, so one steps aside.
static void step_aside(Layout *layout) {
    VEC_EACH(ending, &layout->stretches)
        VEC_EACH(starting, &layout->stretches) {
            if (ending == starting || layer_of(layout, ending) != layer_of(layout, starting) ||
                ending->lower_x != starting->upper_x)
                continue;
            if (ending->is_last)
                ending->lower_x--;
            else if (starting->is_first)
                starting->upper_x++;
        }
}

// Among lines that go one way, the foremost turns first, so that they do not cross.
static int compare_turns(const void *first, const void *second) {
    const struct stretch *left = first;
    const struct stretch *right = second;
    int left_way = ORDER(left->lower_x, left->upper_x);
    int right_way = ORDER(right->lower_x, right->upper_x);
    return left_way != right_way ? ORDER(left_way, right_way)
                                 : left_way * ORDER(right->upper_x, left->upper_x);
}

static bool overlap(const struct stretch *one, const struct stretch *other) {
    return MIN(one->upper_x, one->lower_x) <= MAX(other->upper_x, other->lower_x) &&
           MIN(other->upper_x, other->lower_x) <= MAX(one->upper_x, one->lower_x);
}

// Returns the row of the next layer. The last row above it is for arrowheads and labels.
static int route_layer(Layout *layout, int layer, int top) {
    int bottom = top;
    VEC_EACH(stretch, &layout->stretches) {
        if (layer_of(layout, stretch) != layer)
            continue;
        stretch->top = stretch->turn = top;
        for (const struct stretch *other = layout->stretches.items; other < stretch; other++)
            if (layer_of(layout, other) == layer && other->upper_x != other->lower_x &&
                overlap(stretch, other))
                stretch->turn = MAX(stretch->turn, other->turn + 1);
        bottom = MAX(bottom, stretch->upper_x == stretch->lower_x ? top + 1 : stretch->turn + 1);
    }
    VEC_EACH(stretch, &layout->stretches)
        if (layer_of(layout, stretch) == layer)
            stretch->bottom = bottom;
    return bottom + 1;
}

void layout_route(Layout *layout, int layers) {
    for (int at_top = 0; at_top < 2; at_top++)
        for (size_t box = 0; box < layout->boxes.count; box++)
            place_ports(layout, box, at_top);
    step_aside(layout);
    VEC_SORT(&layout->stretches, compare_turns);
    for (int layer = 0, row = 0; layer < layers; layer++) {
        VEC_EACH(box, &layout->boxes)
            if (box->layer == layer) {
                box->rect.y = row;
                layout->width = MAX(layout->width, box->rect.x + box->rect.width);
            }
        layout->height = row + BOX_HEIGHT;
        row = route_layer(layout, layer, layout->height);
    }
}
