// The tests, failing ones first, with the selected one's output. Here the user decides which count.
#include "base/text.h"
#include "ui/entries.h"
#include "ui/testing.h"

enum {
    PANE_TESTS = 1,
    PANE_OUTPUT
};

struct state {
    index_vec order;
    size_t position, top, output_top;
    int page, output_page;
    size_t output_rows;
    bool in_output;
};

static void start(const struct app *app, struct state *state) {
    static const enum verdict order[] = {VERDICT_FAILED, VERDICT_UNKNOWN, VERDICT_SKIPPED,
                                         VERDICT_PASSED};
    const Spectrum *spectrum = app_spectrum(app);
    for (size_t i = 0; i < G_N_ELEMENTS(order) && state->order.count < spectrum->runs.count; i++)
        for (uint32_t run = 0; run < spectrum->runs.count; run++)
            if (spectrum->runs.items[run].verdict == order[i])
                VEC_PUSH(&state->order, run);
}

static const char *describe_standing(const struct app *app, uint32_t index) {
    const struct run *run = &app_spectrum(app)->runs.items[index];
    if (indices_have(analysis_focus(app->analysis), index))
        return "in focus";
    if (analysis_is_excluded(app->analysis, index))
        return "excluded";
    if (run->flaky)
        return "flaky";
    if (run->verdict == VERDICT_UNKNOWN)
        return run->has_coverage ? "no result" : "could not run";
    return run->has_coverage || run->verdict == VERDICT_SKIPPED ? "" : "no coverage";
}

static void draw_test(const struct app *app, struct pen *pen, uint32_t index) {
    static const struct {
        const char *word;
        enum role role;
    } verdicts[VERDICT_COUNT] = {{" ?   ", ROLE_WARNING},
                                 {" pass", ROLE_PASSED},
                                 {" FAIL", ROLE_FAILED},
                                 {" skip", ROLE_DIM}};
    const struct run *run = &app_spectrum(app)->runs.items[index];
    bool counts = analysis_evidence(app->analysis)->verdicts[index] != VERDICT_UNKNOWN;
    bool covers = app->suspect != NONE && row_has(&run->rows[LAYER_LINE], app->suspect);
    pen_write(pen, verdicts[run->verdict].role, verdicts[run->verdict].word);
    pen_printf(pen, ROLE_ACCENT, " %s ", covers ? glyph(GLYPH_DOT) : " ");
    g_autofree char *standing = g_strdup_printf(" %s ", describe_standing(app, index));
    pen_write_right(pen, ROLE_WARNING, standing);
    pen_write_tail(pen, counts ? ROLE_TEXT : ROLE_DIM, run->name);
}

static void draw_list(struct app *app, struct state *state, struct rect area) {
    struct pen heading = pen_at(cut_top(&area, 1), 0, ROLE_TEXT);
    pen_printf(&heading, state->in_output ? ROLE_STRONG : ROLE_ACCENT, " %s %zu of %zu",
               analysis_subject(app->analysis)->run, state->position + 1, state->order.count);
    if (app->suspect != NONE) {
        struct place place = analysis_place(app->analysis, app->suspect);
        pen_printf(&heading, ROLE_ACCENT, "   %s", glyph(GLYPH_DOT));
        pen_printf(&heading, ROLE_DIM, " runs %s:%u", place.path, place.line);
    }
    state->page = area.height;
    state->top = scroll_to(state->top, state->position, state->order.count, area.height);
    for (int row = 0; row < area.height && state->top + (size_t)row < state->order.count; row++) {
        size_t index = state->top + (size_t)row;
        struct pen pen = pen_at(area, row, row_role(index == state->position, !state->in_output));
        draw_test(app, &pen, state->order.items[index]);
        app_add_zone(app, (struct rect){area.x, area.y + row, area.width, 1}, ACTION_POINT,
                     PANE_TESTS, (long)index);
    }
}

static void draw_rule(struct rect row, const char *title, enum role role) {
    struct pen pen = pen_at(row, 0, ROLE_TEXT);
    pen_write(&pen, ROLE_BORDER, glyph(GLYPH_ACROSS));
    pen_printf(&pen, role, " %s ", title);
    pen_repeat(&pen, ROLE_BORDER, GLYPH_ACROSS);
}

static void draw_output(struct app *app, struct state *state, struct rect area) {
    const struct run *run = &app_spectrum(app)->runs.items[state->order.items[state->position]];
    draw_rule(cut_top(&area, 1), "output", state->in_output ? ROLE_ACCENT : ROLE_STRONG);
    app_add_zone(app, area, ACTION_PANE, PANE_OUTPUT, 0);
    cut_left(&area, 1);
    g_autoptr(GPtrArray) rows =
        wrap_text(run->output ? run->output : "None was recorded.", area.width);
    state->output_page = area.height;
    state->output_rows = rows->len;
    for (int row = 0; row < area.height && state->output_top + (size_t)row < rows->len; row++) {
        struct pen pen = pen_at(area, row, run->output ? ROLE_TEXT : ROLE_DIM);
        const char *text = rows->pdata[state->output_top + (size_t)row];
        pen_write_code(&pen, text, strlen(text), NULL, 0);
    }
}

static void draw_suspects(const struct app *app, struct rect area) {
    const Ranking *ranking = app_ranking(app);
    draw_rule(cut_top(&area, 1), "top suspects", ROLE_STRONG);
    struct pen pen = pen_at(area, 0, ROLE_TEXT);
    for (const struct entry *entry = ranking->entries; entry < ranking->entries + ranking->count;
         entry++) {
        g_autofree char *label = entry_label(app, ranking, entry);
        if (entry > ranking->entries && text_width(label) + SCORE_WIDTH + 3 > pen_room(&pen))
            break;
        pen_skip(&pen, 1);
        draw_score(&pen, entry_heat(app, ranking, entry), entry->score);
        pen_printf(&pen, ROLE_TEXT, " %s ", label);
    }
}

static void draw(struct app *app, void *data, struct rect area) {
    struct state *state = data;
    start(app, state);
    if (state->order.count == 0)
        return;
    draw_suspects(app, cut_bottom(&area, area.height >= 8 ? 2 : 0));
    draw_output(app, state,
                cut_bottom(&area, state->in_output ? area.height * 3 / 4 : area.height / 2));
    draw_list(app, state, area);
}

static void change_standing(struct app *app, uint32_t index, enum action action) {
    const struct run *run = &app_spectrum(app)->runs.items[index];
    bool was_at_top = app_is_at_top(app);
    if (!run_is_usable(run)) {
        app_say(app, "This test takes no part in the ranking.");
    } else if (action == ACTION_EXCLUDE) {
        analysis_exclude(app->analysis, index, !analysis_is_excluded(app->analysis, index));
    } else if (run->verdict != VERDICT_FAILED) {
        app_say(app, "Only a failing test can be the focus.");
    } else {
        const index_vec *focus = analysis_focus(app->analysis);
        analysis_set_focus(app->analysis, &index, focus->count != 1 || focus->items[0] != index);
    }
    app_follow_ranking(app, was_at_top);
    app->holds_selection = !was_at_top;
}

static bool handle(struct app *app, void *data, const struct event *event) {
    struct state *state = data;
    start(app, state);
    if (state->order.count == 0)
        return false;
    if (event->action == ACTION_PANE || event->action == ACTION_POINT) {
        state->in_output = event->pane ? event->pane == PANE_OUTPUT : !state->in_output;
        if (event->action == ACTION_PANE)
            return true;
    }
    if (event->action == ACTION_DEBUG) {
        testing_debug(app, state->order.items[state->position]);
        return true;
    }
    if (event->action == ACTION_FOCUS || event->action == ACTION_EXCLUDE) {
        change_standing(app, state->order.items[state->position], event->action);
        return true;
    }
    if (event->pane ? event->pane == PANE_OUTPUT : state->in_output)
        return event_moves(event, &state->output_top,
                           state->output_rows + 1 -
                               MIN(state->output_rows, (size_t)state->output_page),
                           state->output_page);
    if (!event_moves(event, &state->position, state->order.count, state->page))
        return false;
    state->output_top = 0;
    app->run = state->order.items[state->position];
    return true;
}

static bool search(struct app *app, void *data, int direction) {
    struct state *state = data;
    start(app, state);
    for (size_t tried = 0, position = state->position; tried < state->order.count; tried++) {
        position = step_around(position, direction, state->order.count);
        const struct run *run = &app_spectrum(app)->runs.items[state->order.items[position]];
        if (app_find_match(app, run->name, strlen(run->name)) ||
            (run->output && app_find_match(app, run->output, strlen(run->output)))) {
            state->position = position;
            state->output_top = 0;
            return true;
        }
    }
    return false;
}

static void clear(void *data) {
    VEC_FREE(&((struct state *)data)->order);
}

const struct view tests_view = {.name = "tests",
                                .key = '4',
                                .state_size = sizeof(struct state),
                                .draw = draw,
                                .handle = handle,
                                .search = search,
                                .clear = clear};
