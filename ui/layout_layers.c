// Gives each box a layer, so that lines go down and are short.
#include "base/random.h"
#include "ui/layout.h"

enum {
    ATTEMPTS = 32,
    LOOSE_WIRES_FOR_ONE = 8
};

// The unplaced box that fewest lines enter from unplaced ones, and then most leave.
static size_t next_box(const Layout *layout, const bool *is_placed) {
    g_autofree int *costs = g_new0(int, layout->box_count);
    VEC_EACH(wire, &layout->wires)
        if (!is_placed[wire->from] && !is_placed[wire->to]) {
            costs[wire->to] += (int)layout->box_count * (wire->is_loose ? 1 : LOOSE_WIRES_FOR_ONE);
            costs[wire->from]--;
        }
    size_t best = 0;
    for (size_t box = 0; box < layout->box_count; box++)
        if (!is_placed[box] && (is_placed[best] || costs[box] < costs[best]))
            best = box;
    return best;
}

static void break_cycles(Layout *layout) {
    g_autofree bool *is_placed = g_new0(bool, layout->box_count);
    for (size_t placed = 0; placed < layout->box_count; placed++) {
        size_t box = next_box(layout, is_placed);
        VEC_EACH(wire, &layout->wires)
            wire->goes_up |= wire->to == box && !is_placed[wire->from];
        is_placed[box] = true;
    }
}

struct attempt {
    const Layout *layout;
    int width;
    int *layers;      // of each box; -1 until it has one
    int *used;        // of each layer's width
    index_vec order;  // in which boxes got their layers
    uint32_t *visits; // the order in which to try boxes
    bool stacks;      // no box goes above the one placed before it
};

// Places the boxes above this one, and then it, as high as there is room.
static void place(struct attempt *attempt, uint32_t box) {
    if (attempt->layers[box] >= 0)
        return;
    int layer = 0;
    const Layout *layout = attempt->layout;
    for (size_t i = 0; i < layout->wires.count; i++) {
        const struct wire *wire =
            &layout->wires.items[(i + attempt->visits[box]) % layout->wires.count];
        if (wire_lower(wire) == box) {
            place(attempt, (uint32_t)wire_upper(wire));
            layer = MAX(layer, attempt->layers[wire_upper(wire)] + 1);
        }
    }
    if (attempt->stacks && attempt->order.count > 0)
        layer = MAX(layer, attempt->layers[*VEC_LAST(&attempt->order)]);
    int width = layout->boxes.items[box].rect.width;
    while (attempt->used[layer] > 0 && attempt->used[layer] + width > attempt->width)
        layer++;
    attempt->used[attempt->layers[box] = layer] += width + BOX_GAP;
    VEC_PUSH(&attempt->order, box);
}

// A box that more lines leave than enter sinks as far as it can, which shortens them.
static void sink(struct attempt *attempt, uint32_t box) {
    int lowest = INT_MAX;
    int balance = 0;
    VEC_EACH(wire, &attempt->layout->wires) {
        balance += (wire_upper(wire) == box) - (wire_lower(wire) == box);
        if (wire_upper(wire) == box)
            lowest = MIN(lowest, attempt->layers[wire_lower(wire)] - 1);
    }
    if (balance <= 0)
        return;
    int width = attempt->layout->boxes.items[box].rect.width;
    while (lowest > attempt->layers[box] && attempt->used[lowest] + width > attempt->width)
        lowest--;
    attempt->used[attempt->layers[box]] -= width + BOX_GAP;
    attempt->used[attempt->layers[box] = lowest] += width + BOX_GAP;
}

// Returns the number of layers, of which none is empty.
static int try_layers(struct attempt *attempt) {
    size_t count = attempt->layout->box_count;
    attempt->order.count = 0;
    memset(attempt->layers, UINT8_MAX, count * sizeof(int));
    memset(attempt->used, 0, count * sizeof(int));
    for (size_t i = 0; i < count; i++)
        place(attempt, attempt->visits[i]);
    for (size_t i = attempt->order.count; i-- > 0;)
        sink(attempt, attempt->order.items[i]);
    int layers = 0;
    for (size_t layer = 0; layer < count; layer++)
        attempt->used[layer] = attempt->used[layer] > 0 ? layers++ : 0;
    for (size_t box = 0; box < count; box++)
        attempt->layers[box] = attempt->used[attempt->layers[box]];
    return layers;
}

int layout_assign_layers(Layout *layout, int width) {
    break_cycles(layout);
    g_autofree int *layers = g_new0(int, layout->box_count + 1);
    g_autofree int *used = g_new0(int, layout->box_count + 1);
    g_autofree uint32_t *visits = g_new0(uint32_t, layout->box_count + 1);
    for (uint32_t box = 0; box < layout->box_count; box++)
        visits[box] = box;
    struct attempt attempt = {layout, width, layers, used, .visits = visits};
    struct random random = {0};
    int least = INT_MAX;
    int best_count = 0;
    for (int i = 0; i < ATTEMPTS; i++, attempt.stacks ^= true) {
        random_shuffle(&random, visits, layout->box_count);
        int count = try_layers(&attempt);
        int cost = 2 * count;
        VEC_EACH(wire, &layout->wires)
            cost += layers[wire_lower(wire)] - layers[wire_upper(wire)];
        for (size_t box = 0; cost < least && box < layout->box_count; box++)
            layout->boxes.items[box].layer = layers[box];
        best_count = cost < least ? count : best_count;
        least = MIN(least, cost);
    }
    VEC_FREE(&attempt.order);
    return best_count;
}
