// The drawing of a subgraph: boxes of code, joined by lines whose style shows kind and weight.
#pragma once

#include "ui/app.h"
#include "ui/layout.h"

enum {
    PANE_BOX = 1, // its zones' value is the node
    PANE_WIRE,    // and the edge
};

typedef struct diagram {
    const Explanation *explanation;
    index_vec nodes, edges; // a box and a wire for each
    Layout layout;
    int width;            // that it was laid out for
    const float *weights; // of edges
    uint32_t node, edge;  // selected, or NONE
} Diagram;

// Lays the nodes out for that width, unless it has done so already.
void diagram_show(const struct app *app, Diagram *diagram, const Explanation *explanation,
                  const index_vec *nodes, int width);

// NULL for a node that is not on show.
const struct box *diagram_box(const Diagram *diagram, uint32_t node);

// The area shows what lies `left` columns and `top` rows into the drawing.
void diagram_draw(struct app *app, const Diagram *diagram, struct rect area, int left, int top);

// What the styles of the diagram's kinds of line mean.
void diagram_draw_legend(const Diagram *diagram, struct pen *pen);

void diagram_clear(Diagram *diagram);
