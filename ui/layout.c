#include "ui/layout.h"

enum {
    GAP = 1,
    SWEEPS = 8
};

void layout_clear(Layout *layout) {
    VEC_FREE(&layout->boxes);
    VEC_FREE(&layout->wires);
    VEC_FREE(&layout->stretches);
}

// The box without a layer that fewest lines enter from others without one, and then most leave.
// Whatever still enters it closes a cycle.
static size_t next_box(const Layout *layout) {
    g_autofree int *costs = g_new0(int, layout->box_count);
    VEC_EACH(wire, &layout->wires)
        if (layout->boxes.items[wire->from].layer < 0 && layout->boxes.items[wire->to].layer < 0) {
            costs[wire->to] += (int)layout->box_count;
            costs[wire->from]--;
        }
    size_t best = SIZE_MAX;
    for (size_t box = 0; box < layout->box_count; box++)
        if (layout->boxes.items[box].layer < 0 && (best == SIZE_MAX || costs[box] < costs[best]))
            best = box;
    return best;
}

static size_t upper_end(const struct wire *wire) {
    return wire->goes_up ? wire->to : wire->from;
}

static size_t lower_end(const struct wire *wire) {
    return wire->goes_up ? wire->from : wire->to;
}

// A box that more lines leave than enter sinks as far as it can, which shortens them.
static void sink(Layout *layout, size_t number, int *used, int width) {
    struct box *box = &layout->boxes.items[number];
    int lowest = INT_MAX;
    int balance = 0;
    VEC_EACH(wire, &layout->wires) {
        balance += (upper_end(wire) == number) - (lower_end(wire) == number);
        if (upper_end(wire) == number)
            lowest = MIN(lowest, layout->boxes.items[lower_end(wire)].layer - 1);
    }
    while (balance > 0 && lowest > box->layer && used[lowest] + box->rect.width > width)
        lowest--;
    if (balance <= 0)
        return;
    used[box->layer] -= box->rect.width + GAP;
    used[box->layer = lowest] += box->rect.width + GAP;
}

static int assign_layers(Layout *layout, int width) {
    struct box *boxes = layout->boxes.items;
    g_autofree int *used = g_new0(int, layout->box_count + 1);
    g_autofree size_t *order = g_new0(size_t, layout->box_count);
    VEC_EACH(box, &layout->boxes)
        box->layer = -1;
    for (size_t placed = 0; placed < layout->box_count; placed++) {
        size_t box = order[placed] = next_box(layout);
        int layer = 0;
        VEC_EACH(wire, &layout->wires) {
            wire->goes_up |= wire->to == box && boxes[wire->from].layer < 0;
            if (wire->to == box || wire->from == box)
                layer = MAX(layer, boxes[wire->to == box ? wire->from : wire->to].layer + 1);
        }
        while (used[layer] > 0 && used[layer] + boxes[box].rect.width > width)
            layer++;
        used[boxes[box].layer = layer] += boxes[box].rect.width + GAP;
    }
    for (size_t i = layout->box_count; i-- > 0;)
        sink(layout, order[i], used, width);
    int layers = 0; // and the new number of each one that is not empty
    for (size_t layer = 0; layer < layout->box_count; layer++)
        used[layer] = used[layer] > 0 ? layers++ : 0;
    VEC_EACH(box, &layout->boxes)
        box->layer = used[box->layer];
    return layers;
}

static void cut_wires(Layout *layout) {
    VEC_EACH(wire, &layout->wires) {
        size_t upper = upper_end(wire);
        while (upper != lower_end(wire)) {
            int layer = layout->boxes.items[upper].layer + 1;
            bool is_last = layer == layout->boxes.items[lower_end(wire)].layer;
            if (!is_last)
                VEC_PUSH(&layout->boxes, (struct box){.rect.width = 1, .layer = layer});
            size_t lower = is_last ? lower_end(wire) : layout->boxes.count - 1;
            VEC_PUSH(&layout->stretches,
                     (struct stretch){(size_t)(wire - layout->wires.items), upper, lower,
                                      .is_first = upper == upper_end(wire), .is_last = is_last});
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
    int total = -GAP;
    for (size_t box = 0; box < layout->boxes.count; box++)
        if (layout->boxes.items[box].layer == layer) {
            VEC_PUSH(&wishes, (struct wish){box, wished_middle(layout, box, from_above, width)});
            total += layout->boxes.items[box].rect.width + GAP;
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
        packed += rect->width + GAP;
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
    int layers = assign_layers(layout, width - MIN((int)layout->wires.count, width / 8));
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
