#include "syntax/reaching.h"

// A use looks at so many settings on each side, which keeps the work linear.
enum {
    MOST_SETTINGS = 24
};

struct reach {
    Flow *flow;
    const struct variable *variable;
    const region_vec *arms, *loops;
    const struct access *use;
};

static bool holds(const region_vec *regions, uint32_t region, uint32_t place) {
    return region == NONE ||
           (regions->items[region].start <= place && place <= regions->items[region].end);
}

enum passage {
    PASSAGE_OPEN,
    PASSAGE_NEXT_TURN, // they are in different arms of one choice
    PASSAGE_CLOSED,    // the function is left in between
};

static enum passage passage_from(const struct reach *reach, const struct access *setting) {
    enum passage passage = PASSAGE_OPEN;
    for (uint32_t arm = setting->arm; !holds(reach->arms, arm, reach->use->place);
         arm = reach->arms->items[arm].parent) {
        if (reach->arms->items[arm].leaves)
            return PASSAGE_CLOSED;
        if (reach->use->place < reach->arms->items[arm].choice_end)
            passage = PASSAGE_NEXT_TURN;
    }
    return passage;
}

static void add_link(const struct reach *reach, const struct access *setting) {
    VEC_PUSH(&reach->flow->links,
             (struct link){.from = setting->line,
                           .to = reach->use->line,
                           .name = reach->variable->name,
                           .routine = setting->is_parameter ? reach->variable->routine : NONE,
                           .is_guarded = setting->is_guarded});
}

// The widest arm that surely sets the variable, given that this one does. Going backwards, a choice
// does once its "else" and each arm before that have. `*awaited` is the next such arm.
static uint32_t widen(const region_vec *arms, uint32_t arm, uint32_t *awaited) {
    while (arm != NONE && (arms->items[arm].is_otherwise || arm == *awaited) &&
           (*awaited = arms->items[arm].previous) == NONE)
        arm = arms->items[arm].parent;
    return arm;
}

// Links the settings before the use. Returns the arm in which the variable is surely set before it,
// or NONE.
static uint32_t link_earlier(const struct reach *reach, size_t before) {
    const struct access *settings = reach->variable->settings.items;
    uint32_t overwritten = NONE;
    uint32_t awaited = NONE;
    for (size_t i = before; i > 0 && i + MOST_SETTINGS > before; i--) {
        const struct access *setting = &settings[i - 1];
        enum passage passage = passage_from(reach, setting);
        if (passage == PASSAGE_CLOSED ||
            (passage == PASSAGE_NEXT_TURN && reach->use->loop == NONE) ||
            (overwritten != NONE && holds(reach->arms, overwritten, setting->place)))
            continue;
        add_link(reach, setting);
        if (setting->is_partial)
            continue;
        bool encloses_use = holds(reach->arms, setting->arm, reach->use->place);
        overwritten = encloses_use ? setting->arm : widen(reach->arms, setting->arm, &awaited);
        if (holds(reach->arms, overwritten, reach->use->place))
            return overwritten;
    }
    return NONE;
}

// Later settings reach the next turn of any loop that does not set the variable anew.
static void link_later(const struct reach *reach, size_t first, uint32_t setting_arm) {
    uint32_t renewed = reach->variable->start;
    if (setting_arm != NONE)
        renewed = MAX(renewed, reach->arms->items[setting_arm].start);
    uint32_t end = 0;
    for (uint32_t loop = reach->use->loop;
         loop != NONE && reach->loops->items[loop].start >= renewed;
         loop = reach->loops->items[loop].parent)
        end = reach->loops->items[loop].end;
    const struct access *settings = reach->variable->settings.items;
    for (size_t i = first; i < MIN(first + MOST_SETTINGS, reach->variable->settings.count) &&
                           settings[i].place <= end;
         i++)
        if (passage_from(reach, &settings[i]) != PASSAGE_CLOSED)
            add_link(reach, &settings[i]);
}

static int compare_places(const void *left, const void *right) {
    return ORDER(((const struct access *)left)->place, ((const struct access *)right)->place);
}

void reaching_link(Flow *flow, struct variable *variable, const region_vec *arms,
                   const region_vec *loops) {
    VEC_SORT(&variable->settings, compare_places);
    size_t before = 0;
    VEC_EACH(use, &variable->uses) {
        while (before < variable->settings.count &&
               variable->settings.items[before].place <= use->place)
            before++;
        struct reach reach = {flow, variable, arms, loops, use};
        link_later(&reach, before, link_earlier(&reach, before));
    }
    VEC_FREE(&variable->settings);
    VEC_FREE(&variable->uses);
}
