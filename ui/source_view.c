// The ranked list beside the source.
#include "base/text.h"
#include "ui/entries.h"
#include "ui/methods.h"
#include "ui/samples_pane.h"
#include "ui/source_pane.h"
#include "ui/why_pane.h"

enum {
    LEAST_FOR_TWO_PANES = 70,
    LEAST_TO_READ_BESIDE_THE_LIST =
        110, // below this, the source fills the screen while it has the keys
};

struct state {
    bool in_source;
    size_t top;
    int page;
    struct source_pane source;
    struct samples_pane samples;
};

static void draw_entry(struct app *app, struct pen *pen, const Ranking *ranking,
                       const struct entry *entry, int ranks) {
    bool checked = analysis_is_checked(app->analysis, ranking, entry->element);
    int heat = entry_heat(app, ranking, entry);
    pen_write(pen, ROLE_PASSED, checked ? glyph(GLYPH_CHECK) : " ");
    draw_rank(pen, entry, ranks);
    draw_score(pen, heat, entry->score);
    pen_skip(pen, 1);
    enum place_state place = analysis_place(app->analysis, entry->element).state;
    if (place == PLACE_EDITED || place == PLACE_STALE)
        pen_write_right(pen, ROLE_WARNING, "?");
    const Ranking *before = heat == COLD ? NULL : methods_baseline(app, ranking->level);
    draw_change(pen, entry, before ? ranking_entry_of(before, entry->element) : NULL);
    g_autofree char *label = entry_label(app, ranking, entry);
    pen_write_tail(pen, checked || heat == COLD ? ROLE_DIM : ROLE_TEXT, label);
    const char *function =
        ranking->level == LEVEL_LINE ? analysis_function(app->analysis, entry->element) : NULL;
    if (function && pen_room(pen) >= 8)
        pen_printf(pen, ROLE_DIM, "  %s", function);
}

static void draw_list(struct app *app, struct state *state, struct rect area, bool has_keys) {
    const Ranking *ranking = app_ranking(app);
    size_t position = app_position(app, ranking);
    struct pen heading = pen_at(cut_top(&area, 1), 0, ROLE_TEXT);
    state->page = area.height;
    state->top = scroll_to(state->top, position, ranking->count, area.height);
    int ranks = MIN(rank_width(ranking, state->top, area.height), MAX(area.width / 5, 5));
    pen_printf(&heading, has_keys ? ROLE_ACCENT : ROLE_STRONG, " %-*s score  %s", ranks, "#",
               LEVEL_NAMES[ranking->level]);

    app_add_zone(app, area, ACTION_NONE, PANE_LIST, 0);
    for (int row = 0; row < area.height && state->top + (size_t)row < ranking->count; row++) {
        size_t index = state->top + (size_t)row;
        struct pen pen = pen_at(area, row, row_role(index == position, has_keys));
        draw_entry(app, &pen, ranking, &ranking->entries[index], ranks);
        app_add_zone(app, (struct rect){area.x, area.y + row, area.width, 1}, ACTION_POINT,
                     PANE_LIST, (long)index);
    }
}

static bool has_source(const struct app *app) {
    return app->file != NONE && analysis_source(app->analysis, app->file);
}

static int list_width(const struct app *app, const struct state *state, int width) {
    if (width < (state->in_source ? LEAST_TO_READ_BESIDE_THE_LIST : LEAST_FOR_TWO_PANES))
        return state->in_source ? 0 : width;
    return has_source(app) ? CLAMP(width * 3 / 10, 26, 56) : width * 3 / 5;
}

static void draw(struct app *app, void *data, struct rect area) {
    struct state *state = data;
    state->in_source &= has_source(app);
    int width = list_width(app, state, area.width);
    bool has_both = width > 0 && width < area.width;
    why_pane_draw(app,
                  state->in_source ? analysis_ranking(app->analysis, &app->method, LEVEL_LINE)
                                   : app_ranking(app),
                  &area, has_both ? width : 0,
                  !state->in_source && area.width < LEAST_TO_READ_BESIDE_THE_LIST);
    if (width > 0)
        draw_list(app, state, cut_left(&area, width), !state->in_source);
    if (has_both)
        draw_divider(cut_left(&area, 1));
    if (area.width > 0 && analysis_network(app->analysis))
        samples_pane_draw(app, &state->samples, area, state->in_source);
    else if (area.width > 0)
        source_pane_draw(app, &state->source, area, state->in_source);
}

static bool handle(struct app *app, void *data, const struct event *event) {
    struct state *state = data;
    if (event->action == ACTION_POINT)
        state->in_source = event->pane == PANE_SOURCE;
    if (event->action == ACTION_PANE || event->action == ACTION_OPEN ||
        (event->action == ACTION_BACK && state->in_source)) {
        state->in_source = event->action == ACTION_OPEN || !state->in_source;
        return true;
    }
    bool for_source = event->pane ? event->pane == PANE_SOURCE : state->in_source;
    if (for_source && analysis_network(app->analysis))
        return samples_pane_handle(&state->samples, event);
    if (for_source || event->action == ACTION_LEFT || event->action == ACTION_RIGHT)
        return source_pane_handle(app, &state->source, event);
    const Ranking *ranking = app_ranking(app);
    size_t position = app_position(app, ranking);
    if (!event_moves(event, &position, ranking->count, state->page))
        return false;
    app_select_position(app, ranking, position);
    return true;
}

// What the file does not have may be in the ranking.
static bool search(struct app *app, void *data, int direction) {
    struct state *state = data;
    if (!analysis_network(app->analysis) && source_pane_search(app, direction))
        return state->in_source = true;
    return search_entries(app, app_ranking(app), direction);
}

const struct view source_view = {.name = "source",
                                 .key = '1',
                                 .state_size = sizeof(struct state),
                                 .draw = draw,
                                 .handle = handle,
                                 .search = search};
