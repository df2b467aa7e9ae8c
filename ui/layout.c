#include "ui/layout.h"

enum {
    SWEEPS = 8
};

void layout_clear(Layout *layout) {
    VEC_FREE(&layout->boxes);
    VEC_FREE(&layout->wires);
    VEC_FREE(&layout->stretches);
}

static void cut_wires(Layout *layout) {
    VEC_EACH(wire, &layout->wires) {
        size_t upper = wire_upper(wire);
        while (upper != wire_lower(wire)) {
            int layer = layout->boxes.items[upper].layer + 1;
            bool is_last = layer == layout->boxes.items[wire_lower(wire)].layer;
            if (!is_last)
                VEC_PUSH(&layout->boxes, (struct box){.rect.width = 1, .layer = layer});
            size_t lower = is_last ? wire_lower(wire) : layout->boxes.count - 1;
            VEC_PUSH(&layout->stretches,
                     (struct stretch){(size_t)(wire - layout->wires.items), upper, lower,
                                      .is_first = upper == wire_upper(wire), .is_last = is_last});
            upper = lower;
        }
    }
}

struct wish {
    size_t box;
    double middle;
};

static int compare_wishes(const void *first, const void *second) {
    const struct wish *left = first;
    const struct wish *right = second;
    return left->middle != right->middle ? ORDER(left->middle, right->middle)
                                         : ORDER(left->box, right->box);
}

static double middle_of(const Layout *layout, size_t box) {
    return layout->boxes.items[box].rect.x + layout->boxes.items[box].rect.width / 2.0;
}

// Each box wants to stand at the mean of its neighbours on one side. One that has none stays.
static double wished_middle(const Layout *layout, size_t box, bool from_above, int width) {
    double sum = 0;
    double weights = 0;
    VEC_EACH(stretch, &layout->stretches)
        if ((from_above ? stretch->lower : stretch->upper) == box) {
            sum += middle_of(layout, from_above ? stretch->upper : stretch->lower);
            weights++;
        }
    return weights > 0                            ? sum / weights
           : layout->boxes.items[box].rect.height ? middle_of(layout, box)
                                                  : width / 2.0;
}

// Puts a layer's boxes in the order of their wishes. Those that would overlap move as one block.
static void place_layer(Layout *layout, int layer, bool from_above, int width) {
    VEC(struct wish) wishes = {0};
    int total = -BOX_GAP;
    for (size_t box = 0; box < layout->boxes.count; box++)
        if (layout->boxes.items[box].layer == layer) {
            VEC_PUSH(&wishes, (struct wish){box, wished_middle(layout, box, from_above, width)});
            total += layout->boxes.items[box].rect.width + BOX_GAP;
        }
    VEC_SORT(&wishes, compare_wishes);
    struct block {
        double slack; // summed: how far each box wants to stand from where tight packing puts it
        int size;
    };
    g_autofree struct block *blocks = g_new0(struct block, wishes.count + 1);
    size_t count = 0;
    int packed = 0;
    VEC_EACH(wish, &wishes) {
        struct rect *rect = &layout->boxes.items[wish->box].rect;
        blocks[count++] = (struct block){wish->middle - rect->width / 2.0 - packed, 1};
        *rect = (struct rect){packed, 0, rect->width, BOX_HEIGHT};
        packed += rect->width + BOX_GAP;
        for (; count > 1 && blocks[count - 2].slack * blocks[count - 1].size >
                                blocks[count - 1].slack * blocks[count - 2].size;
             count--) {
            blocks[count - 2].slack += blocks[count - 1].slack;
            blocks[count - 2].size += blocks[count - 1].size;
        }
    }
    const struct wish *wish = wishes.items;
    for (const struct block *block = blocks; wish && block < blocks + count; block++)
        for (int i = 0; i < block->size; i++)
            layout->boxes.items[wish++->box].rect.x +=
                CLAMP((int)(block->slack / block->size + 0.5), 0, MAX(width - total, 0));
    VEC_FREE(&wishes);
}

// Crossings count most, and then how far lines go sideways.
static double untidiness(const Layout *layout) {
    double sum = 0;
    VEC_EACH(one, &layout->stretches) {
        sum += ABS(middle_of(layout, one->upper) - middle_of(layout, one->lower)) / 100;
        for (const struct stretch *other = layout->stretches.items; other < one; other++)
            sum +=
                layout->boxes.items[one->upper].layer == layout->boxes.items[other->upper].layer &&
                (middle_of(layout, one->upper) - middle_of(layout, other->upper)) *
                        (middle_of(layout, one->lower) - middle_of(layout, other->lower)) <
                    0;
    }
    return sum;
}

void layout_arrange(Layout *layout, int width) {
    layout->box_count = layout->boxes.count;
    if (layout->box_count == 0)
        return;
    // Some room is left for the lines that pass.
    int layers = layout_assign_layers(layout, width - MIN((int)layout->wires.count, width / 6));

    cut_wires(layout);
    size_t size = layout->boxes.count * sizeof(struct box);
    g_autofree struct box *best = g_malloc(size);
    double least = 0;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (int i = 0; i < layers; i++)
            place_layer(layout, sweep % 2 ? layers - 1 - i : i, sweep % 2 == 0, width);
        double found = untidiness(layout);
        if (sweep == 0 || found < least) {
            least = found;
            memcpy(best, layout->boxes.items, size);
        }
    }
    memcpy(layout->boxes.items, best, size);
    layout_route(layout, layers);
}
