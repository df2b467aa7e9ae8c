// The GAN's two loss curves, and its rows beside the real ones.
#include "base/text.h"
#include "ui/entries.h"
#include "ui/why_pane.h"

#include <math.h>

enum {
    LABEL_WIDTH = 22,
    WIDEST_CELL = 3,
    TALLEST_CURVE = 8
};

struct state {
    index_vec columns; // a line for each class on show, the most suspicious first
    size_t top;
    int page;
};

static float loss_at(const MadeRows *made, bool of_generator, int column, int columns) {
    size_t first = made->losses.count * (size_t)column / (size_t)columns;
    size_t end = MAX(made->losses.count * (size_t)(column + 1) / (size_t)columns, first + 1);
    float sum = 0;
    for (const struct losses *at = made->losses.items + first; at < made->losses.items + end; at++)
        sum += of_generator ? at->generator : at->discriminator;
    return sum / (float)(end - first);
}

static void draw_curve(const MadeRows *made, bool of_generator, struct rect area) {
    enum role role = of_generator ? ROLE_CHANGED : ROLE_WARNING;
    struct pen title = pen_at(cut_top(&area, 1), 0, ROLE_TEXT);
    pen_printf(&title, role, " %s loss", of_generator ? "generator" : "discriminator");
    pen_printf(&title, ROLE_DIM, "  %zu steps", made->losses.count);
    struct rect axis = cut_left(&area, 7);
    cut_right(&area, 1);
    float low = INFINITY;
    float high = 0;
    for (int x = 0; x < area.width; x++) {
        low = fminf(low, loss_at(made, of_generator, x, area.width));
        high = fmaxf(high, loss_at(made, of_generator, x, area.width));
    }
    for (int row = 0; row < area.height && area.width > 0; row++) {
        struct pen pen = pen_at(axis, row, ROLE_TEXT);
        if (row == 0 || row == area.height - 1)
            pen_printf(&pen, ROLE_DIM, " %5.3f", row == 0 ? high : low);
        pen = pen_at(area, row, ROLE_TEXT);
        for (int x = 0; x < area.width; x++) {
            float share =
                (loss_at(made, of_generator, x, area.width) - low) / fmaxf(high - low, 1e-6F);
            int level = (int)(share * (float)(area.height * HEAT_STEPS - 1)) -
                        (area.height - 1 - row) * HEAT_STEPS;
            pen_write(&pen, role, level < 0 ? " " : glyph(GLYPH_BAR + MIN(level, HEAT_STEPS - 1)));
        }
    }
}

static void choose_columns(struct app *app, struct state *state, const MadeRows *made, int most) {
    const Ranking *ranking = analysis_ranking(app->analysis, &app->method, LEVEL_LINE);
    g_autofree uint64_t *seen = bitset_new(made->classes.lines.count);
    state->columns.count = 0;
    for (size_t i = 0; i < ranking->count && (int)state->columns.count < most; i++) {
        uint32_t line = ranking->entries[i].element;
        if (analysis_evidence(app->analysis)->ef[line] > 0 &&
            !bitset_has(seen, made->classes.of[line]))
            VEC_PUSH(&state->columns, line);
        bitset_add(seen, made->classes.of[line]);
    }
}

static size_t selected_column(const struct app *app, const struct state *state,
                              const MadeRows *made) {
    size_t column = 0;
    while (column < state->columns.count && app->suspect != NONE &&
           made->classes.of[state->columns.items[column]] != made->classes.of[app->suspect])
        column++;
    return column;
}

static void draw_cells(struct pen *pen, const float *cells, size_t count, int width,
                       enum role role) {
    for (size_t i = 0; i < count; i++) {
        // What is not 0 is above a half.
        int shade = cells[i] == 0 ? 0 : MIN((int)(cells[i] * 8) - 1, HEAT_STEPS - 1);
        struct pen cell = pen_take(pen, MAX(width - 1, 1));
        pen_repeat(&cell, shade ? role : ROLE_DIM, GLYPH_SHADE + shade);
        pen_skip(pen, width > 1);
    }
}

static void draw_rows(struct app *app, struct state *state, const MadeRows *made,
                      struct rect area) {
    choose_columns(app, state, made, area.width - LABEL_WIDTH);
    size_t count = state->columns.count;
    int width = CLAMP((area.width - LABEL_WIDTH) / (int)MAX(count, 1), 1, WIDEST_CELL);
    struct pen pen = pen_at(cut_top(&area, 1), 0, ROLE_TEXT);
    pen_printf(&pen, ROLE_STRONG, " %u real row%s and %u generated.",
               analysis_evidence(app->analysis)->failed,
               plural(analysis_evidence(app->analysis)->failed), made->count);
    pen_write(&pen, ROLE_DIM, " A column is lines that the same failures run.");
    struct rect marks = cut_top(&area, 1);
    cut_left(&marks, LABEL_WIDTH);
    for (size_t i = 0; i < count; i++) {
        struct rect mark = cut_left(&marks, width);
        app_add_zone(app, (struct rect){mark.x, mark.y, mark.width, area.height + 1}, ACTION_POINT,
                     1, (long)i);
        pen = pen_at(mark, 0, ROLE_TEXT);
        pen_write(&pen, ROLE_ACCENT,
                  i == selected_column(app, state, made) ? glyph(GLYPH_FALL) : "");
    }
    g_autoptr(Tape) tape = tape_new(TAPE_PREDICT);
    const Tensor *real = made_parent_cells(made, tape, state->columns.items, count);
    for (size_t row = 0, most = (size_t)area.height / 2; row < MIN(real->rows, most); row++) {
        pen = pen_at(cut_top(&area, 1), 0, ROLE_TEXT);
        struct pen label = pen_take(&pen, LABEL_WIDTH - 1);
        pen_skip(&label, 1);
        pen_write_tail(&label, ROLE_TEXT,
                       made->spectrum->runs.items[made->parents.items[row]].name);
        pen_skip(&pen, 1);
        draw_cells(&pen, tensor_row(real, row), count, width, ROLE_FAILED);
    }
    const Tensor *generated = made->cells(made, tape, state->columns.items, count);
    state->page = area.height;
    for (size_t row = state->top; row < generated->rows && area.height > 0; row++) {
        pen = pen_at(cut_top(&area, 1), 0, ROLE_TEXT);
        pen_printf(&pen, ROLE_DIM, " generated %-*zu", LABEL_WIDTH - 11, row + 1);
        draw_cells(&pen, tensor_row(generated, row), count, width, ROLE_CHANGED);
    }
}

static const MadeRows *gan_rows(const struct app *app) {
    struct method method = method_of(FIRST_FORMULA);
    method.augmenter = GAN_AUGMENTER;
    return analysis_augmented(app->analysis, &method)->made;
}

static void draw(struct app *app, void *state, struct rect area) {
    const MadeRows *made = gan_rows(app);
    if (!made) {
        const char *obstacle = augmenter_obstacle(analysis_evidence(app->analysis));
        draw_notice(area, obstacle ? obstacle : "The GAN has not finished training.");
        return;
    }
    why_pane_draw(app, app_ranking(app), &area, 0, true);
    struct rect curves = cut_top(&area, MIN(area.height / 3, TALLEST_CURVE));
    draw_curve(made, true, cut_left(&curves, curves.width / 2));
    draw_curve(made, false, curves);
    draw_rows(app, state, made, area);
}

static bool handle(struct app *app, void *data, const struct event *event) {
    struct state *state = data;
    const MadeRows *made = gan_rows(app);
    size_t count = state->columns.count;
    if (!made || count == 0)
        return false;
    if (event->action == ACTION_POINT)
        app_select(app, state->columns.items[MIN((size_t)event->value, count - 1)]);
    else if (event->action == ACTION_LEFT || event->action == ACTION_RIGHT)
        app_select(
            app, state->columns.items[step_around(MIN(selected_column(app, state, made), count - 1),
                                                  event->action == ACTION_LEFT ? -1 : 1, count)]);
    else
        return event_moves(event, &state->top, made->distinct, state->page);
    return true;
}

static void clear(void *state) {
    VEC_FREE(&((struct state *)state)->columns);
}

const struct view gan_view = {.name = "GAN",
                              .key = '6',
                              .is_minor = true,
                              .state_size = sizeof(struct state),
                              .draw = draw,
                              .handle = handle,
                              .clear = clear};
