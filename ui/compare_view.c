// Rankers side by side. Each column is compared with the first.
#include "base/text.h"
#include "ui/entries.h"
#include "ui/methods.h"
#include "ui/why_pane.h"

enum {
    LEAST_COLUMN_WIDTH = 19,
    WIDTH_FOR_SCORES = 32,
    AGREEMENT_DEPTH = 10
};

struct state {
    VEC(struct method) columns;
    size_t active, leftmost, top;
    int page;
};

static size_t find_column(const struct state *state, const struct method *method) {
    size_t column = 0;
    while (column < state->columns.count && !method_equal(&state->columns.items[column], method))
        column++;
    return column;
}

static void add_column(struct state *state, const struct method *method) {
    if (find_column(state, method) == state->columns.count)
        VEC_PUSH(&state->columns, *method);
}

static void start(const struct app *app, struct state *state) {
    static const char *const usual[] = {"ochiai", "dstar", "tarantula", "op2"};
    if (state->columns.count > 0)
        return;
    struct method plain = method_augmented(&app->method, NO_AUGMENTER);
    add_column(state, &plain);
    add_column(state, &app->method);
    struct method method;
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        if (method_parse(usual[i], &method, NULL))
            add_column(state, &method);
}

static const Ranking *column_ranking(const struct app *app, const struct state *state,
                                     size_t column) {
    return analysis_ranking(app->analysis, &state->columns.items[column], app->level);
}

static bool is_ready(const struct app *app, const struct method *method) {
    struct method in_use = analysis_method_in_use(app->analysis, method);
    return method_equal(&in_use, method);
}

static void draw_heading(const struct app *app, const struct state *state, size_t column,
                         struct rect area) {
    const Ranking *ranking = column_ranking(app, state, column);
    const Ranking *first = column_ranking(app, state, 0);
    const struct entry *selected = ranking_entry_of(ranking, app->suspect);
    g_autofree char *name = method_name(&state->columns.items[column]);
    struct pen pen = pen_at(area, 0, ROLE_TEXT);
    pen_printf(&pen, column == state->active ? ROLE_ACCENT : ROLE_STRONG, " %s", name);
    pen = pen_at(area, 1, ROLE_TEXT);
    if (!is_ready(app, &state->columns.items[column])) {
        const struct progress *progress =
            analysis_progress(app->analysis, &state->columns.items[column]);
        g_autofree char *status = progress ? progress_describe(progress) : g_strdup("stopped");
        pen_printf(&pen, ROLE_WARNING, " %s", status);
        return;
    }
    if (column == 0)
        pen_write(&pen, ROLE_DIM, " the baseline");
    else
        pen_printf(&pen, ROLE_DIM, " top %d: %.0f%% same", AGREEMENT_DEPTH,
                   100 * ranking_agreement(first, ranking, AGREEMENT_DEPTH));
    if (!selected)
        return;
    char rank[RANK_TEXT_SIZE];
    pen = pen_at(area, 2, ROLE_TEXT);
    draw_change(&pen, selected, ranking_entry_of(first, app->suspect));
    pen_printf(&pen, ROLE_STRONG, "%srank %s", glyph(GLYPH_POINTER), rank_text(selected, rank));
}

static void draw_row(struct app *app, const struct state *state, size_t column, struct rect row,
                     const struct entry *entry, int ranks) {
    const Ranking *ranking = column_ranking(app, state, column);
    bool is_selected = entry == ranking_entry_of(ranking, app->suspect);
    int heat = entry_heat(app, ranking, entry);
    struct pen pen = pen_at(row, 0, row_role(is_selected, column == state->active));
    pen_write(&pen, ROLE_ACCENT, is_selected ? glyph(GLYPH_POINTER) : " ");
    draw_rank(&pen, entry, ranks);
    if (row.width >= WIDTH_FOR_SCORES) {
        draw_score(&pen, heat, entry->score);
        pen_skip(&pen, 1);
    }
    draw_change(&pen, entry, ranking_entry_of(column_ranking(app, state, 0), entry->element));
    g_autofree char *label = entry_label(app, ranking, entry);
    pen_write_tail(&pen, heat == COLD ? ROLE_DIM : ROLE_TEXT, label);
    app_add_zone(app, row, ACTION_POINT, (int)column + 1, entry - ranking->entries);
}

// A selected line that has scrolled out of this column is pinned to its top or bottom.
static void draw_rows(struct app *app, const struct state *state, size_t column, struct rect area) {
    const Ranking *ranking = column_ranking(app, state, column);
    size_t selected = app_position(app, ranking);
    int ranks =
        MIN(rank_width(ranking, state->top, area.height), area.width < WIDTH_FOR_SCORES ? 3 : 7);
    for (size_t index = state->top; area.height > 0 && index < ranking->count; index++) {
        bool is_pinned =
            (index == state->top && selected < index) || (area.height == 1 && selected > index);
        draw_row(app, state, column, cut_top(&area, 1),
                 &ranking->entries[is_pinned ? selected : index], ranks);
    }
}

static void draw(struct app *app, void *data, struct rect area) {
    struct state *state = data;
    start(app, state);
    const Ranking *active = column_ranking(app, state, state->active);
    why_pane_draw(app, active, &area, 0, true);

    int shown = CLAMP((area.width + 1) / (LEAST_COLUMN_WIDTH + 1), 1, (int)state->columns.count);
    state->leftmost = CLAMP(state->leftmost, state->active - MIN(state->active, (size_t)shown - 1),
                            MIN(state->active, state->columns.count - (size_t)shown));
    state->page = MAX(area.height - 3, 0);
    state->top = scroll_to(state->top, app_position(app, active), active->count, state->page);
    struct rect whole = area;
    for (size_t column = state->leftmost; shown > 0; column++, shown--) {
        struct rect rect = cut_left(&area, (area.width + 1) / shown - 1);
        draw_divider(cut_left(&area, 1));
        app_add_zone(app, rect, ACTION_NONE, (int)column + 1, 0);
        draw_heading(app, state, column, cut_top(&rect, 3));
        if (is_ready(app, &state->columns.items[column]))
            draw_rows(app, state, column, rect);
        if (shown == 1 && column + 1 < state->columns.count) {
            struct pen more = pen_at(cut_right(&whole, 3), 0, ROLE_TEXT);
            pen_printf(&more, ROLE_ACCENT, "+%zu", state->columns.count - column - 1);
        }
    }
}

// A new column goes after the active one.
static void toggle_column(struct app *app, struct state *state, struct method method) {
    size_t column = find_column(state, &method);
    struct method *columns = state->columns.items;
    if (column == state->columns.count) {
        analysis_retry(app->analysis);
        add_column(state, &method);
        columns = state->columns.items;
        column = state->active + 1;
        memmove(columns + column + 1, columns + column,
                (state->columns.count - 1 - column) * sizeof method);
        columns[column] = method;
    } else if (state->columns.count > 1) {
        state->columns.count--;
        memmove(columns + column, columns + column + 1,
                (state->columns.count - column) * sizeof method);
        column -= column > 0;
    }
    state->active = column;
}

static void toggle_ranker(struct app *app, size_t choice, void *state) {
    toggle_column(app, state, method_of(&RANKERS[choice]));
}

static struct method active_with(const struct state *state, const struct augmenter *augmenter) {
    return method_augmented(&state->columns.items[state->active], augmenter);
}

static void toggle_augmenter(struct app *app, size_t choice, void *state) {
    toggle_column(app, state, active_with(state, &AUGMENTERS[choice]));
}

static void pick_augmenter(struct app *app, struct state *state) {
    struct overlay *picker =
        overlay_picker(app, "Add or remove this ranker with", toggle_augmenter, state);
    for (const struct augmenter *augmenter = AUGMENTERS; augmenter->name; augmenter++) {
        struct method method = active_with(state, augmenter);
        picker_add(picker, augmenter->name, augmenter->summary,
                   find_column(state, &method) < state->columns.count);
    }
}

static void pick_column(struct app *app, struct state *state) {
    struct overlay *picker = overlay_picker(app, "Add or remove a column", toggle_ranker, state);
    for (const struct ranker *ranker = RANKERS; ranker->name; ranker++) {
        struct method method = method_of(ranker);
        picker_add(picker, ranker->name, ranker->summary,
                   find_column(state, &method) < state->columns.count);
    }
}

static bool handle(struct app *app, void *data, const struct event *event) {
    struct state *state = data;
    start(app, state);
    if (event->pane > 0 && (size_t)event->pane <= state->columns.count)
        state->active = (size_t)event->pane - 1;
    const Ranking *ranking = column_ranking(app, state, state->active);
    size_t position = app_position(app, ranking);
    if (event_moves(event, &position, ranking->count, state->page)) {
        app_select_position(app, ranking, position);
        return true;
    }
    switch (event->action) {
    case ACTION_LEFT:
    case ACTION_RIGHT:
    case ACTION_PANE:
        state->active =
            step_around(state->active, event->action == ACTION_LEFT ? -1 : 1, state->columns.count);
        return true;
    case ACTION_OPEN:
        methods_use(app, state->columns.items[state->active]);
        app->view = 0;
        return true;
    case ACTION_RANKER:
        pick_column(app, state);
        return true;
    case ACTION_GAN:
        toggle_column(app, state, active_with(state, GAN_AUGMENTER));
        return true;
    case ACTION_AUGMENTER:
        pick_augmenter(app, state);
        return true;
    default:
        return false;
    }
}

static bool search(struct app *app, void *data, int direction) {
    struct state *state = data;
    start(app, state);
    return search_entries(app, column_ranking(app, state, state->active), direction);
}

static void clear(void *data) {
    VEC_FREE(&((struct state *)data)->columns);
}

const struct view compare_view = {.name = "compare",
                                  .key = '2',
                                  .state_size = sizeof(struct state),
                                  .draw = draw,
                                  .handle = handle,
                                  .search = search,
                                  .clear = clear};
