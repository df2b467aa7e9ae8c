// Places boxes in layers and routes lines between them, on a grid of cells (Sugiyama's method).
#pragma once

#include "base/vec.h"
#include "ui/draw.h"

enum {
    BOX_HEIGHT = 3,
    BOX_GAP = 1
};

struct box {
    struct rect rect; // the caller sets its width
    int layer;
};

// A line's way from one layer to the next: down, across at `turn`, and down again.
struct stretch {
    size_t wire;
    size_t upper, lower; // boxes, or places where the line passes through a layer
    int upper_x, lower_x;
    int top, turn, bottom; // rows
    bool is_first, is_last;
};

struct wire {
    size_t from, to; // boxes
    bool is_loose;   // the first choice to turn round
    bool goes_up;    // to close a cycle
};

static inline size_t wire_upper(const struct wire *wire) {
    return wire->goes_up ? wire->to : wire->from;
}

static inline size_t wire_lower(const struct wire *wire) {
    return wire->goes_up ? wire->from : wire->to;
}

typedef struct layout {
    VEC(struct box) boxes; // followed, once arranged, by the places where lines pass
    VEC(struct wire) wires;
    VEC(struct stretch) stretches;
    size_t box_count;
    int width, height;
} Layout;

// Fill in `boxes` and `wires` first. A layer takes boxes until it is `width` wide.
void layout_arrange(Layout *layout, int width);

void layout_clear(Layout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, layout_clear)

// Its first step, which returns the number of layers, and its last.
int layout_assign_layers(Layout *layout, int width);
void layout_route(Layout *layout, int layers);
