// Steps through a run of a model: its values, its loop, and the lines that fired.
#include "base/text.h"
#include "ui/entries.h"

enum {
    WIDEST_NAME = 28,
    WIDEST_VALUE = 18,
    PANE_VALUES = 1,
    PANE_STEPS,
};

struct state {
    size_t step, top, first_step;
    int page;
    uint32_t run; // that `step` belongs to
};

static const struct excursion *walk_of(const struct app *app, struct state *state) {
    const Heat *heat = analysis_model(app->analysis);
    if (state->run != app->run)
        *state = (struct state){.run = app->run};
    return app->run < heat->walks.count ? &heat->walks.items[app->run] : NULL;
}

static void draw_title(const struct app *app, const struct excursion *walk, struct rect *area) {
    const Design *design = analysis_model(app->analysis)->design;
    struct pen pen = pen_at(cut_top(area, 1), 0, ROLE_TEXT);
    pen_printf(&pen, walk->spec == NONE ? ROLE_PASSED : ROLE_FAILED, " %s",
               app_spectrum(app)->runs.items[app->run].name);
    g_autofree char *spec =
        walk->spec == NONE ? NULL : spec_text(design, &design->specs.items[walk->spec], false);
    if (spec)
        pen_printf(&pen, ROLE_DIM, "  violates line %u: ", design->specs.items[walk->spec].line);
    pen_write(&pen, spec ? ROLE_TEXT : ROLE_DIM, spec ? spec : "  violates nothing so far");
}

static char *value_text(const Design *design, const Trace *trace, size_t step, size_t variable) {
    GString *text = g_string_new(NULL);
    design_append_value(design, &design->variables.items[variable],
                        trace_row(trace, step)[variable], text);
    return g_string_free(text, false);
}

static bool has_changed(const Trace *trace, size_t step, size_t variable) {
    return step > 0 && trace_row(trace, step)[variable] != trace_row(trace, step - 1)[variable];
}

// A column for each state. A value that stays is dim, and shown only in the first and the selected.
static void draw_column(struct app *app, const struct state *state, const Trace *trace, size_t step,
                        struct rect area) {
    const Design *design = analysis_model(app->analysis)->design;
    enum role base = row_role(step == state->step, false);
    app_add_zone(app, area, ACTION_POINT, PANE_STEPS, (long)step);
    struct pen pen = pen_at(cut_top(&area, 1), 0, row_role(step == state->step, true));
    pen_printf(&pen, ROLE_STRONG, " %zu", step + 1);
    if (trace->loops.count > 0 && step == trace->loops.items[0])
        pen_write(&pen, ROLE_WARNING, " loop");
    else if (trace->loops.count > 0 && step + 1 == trace->length)
        pen_printf(&pen, ROLE_WARNING, " = %u", trace->loops.items[0] + 1);
    for (size_t variable = state->top; variable < trace->width && area.height > 0; variable++) {
        pen = pen_at(cut_top(&area, 1), 0, base);
        g_autofree char *value = value_text(design, trace, step, variable);
        bool changed = has_changed(trace, step, variable);
        pen_printf(&pen, changed ? ROLE_CHANGED : ROLE_DIM, "%s%s",
                   changed && step == state->step ? "*" : " ",
                   changed || step == state->step || step == state->first_step ? value : ".");
    }
}

static int column_width(const Design *design, const Trace *trace, const struct state *state) {
    int width = (int)strlen("10 loop");
    for (size_t variable = state->top;
         variable < MIN(trace->width, state->top + (size_t)state->page); variable++)
        for (size_t step = state->step - MIN(state->step, WIDEST_VALUE);
             step < MIN(trace->length, state->step + WIDEST_VALUE); step++) {
            g_autofree char *value = value_text(design, trace, step, variable);
            width = MAX(width, text_width(value));
        }
    return MIN(width, WIDEST_VALUE) + 2;
}

static void draw_values(struct app *app, struct state *state, const Trace *trace,
                        struct rect area) {
    const Design *design = analysis_model(app->analysis)->design;
    state->page = MAX(area.height - 1, 1);
    int name_width = (int)strlen("state of 100");
    VEC_EACH(variable, &design->variables)
        name_width = MAX(name_width, text_width(variable->name));
    app_add_zone(app, area, ACTION_NONE, PANE_VALUES, 0);
    struct rect names = cut_left(&area, MIN(name_width, WIDEST_NAME) + 2);
    struct pen pen = pen_at(cut_top(&names, 1), 0, ROLE_TEXT);
    pen_printf(&pen, ROLE_STRONG, " state of %zu", trace->length);
    pen_write_right(&pen, ROLE_ACCENT,
                    state->top + (size_t)state->page < trace->width ? glyph(GLYPH_FALL) : "");
    for (size_t i = state->top; i < trace->width && names.height > 0; i++) {
        pen = pen_at(cut_top(&names, 1), 0, ROLE_TEXT);
        pen_skip(&pen, 1);
        pen_write_tail(&pen, has_changed(trace, state->step, i) ? ROLE_CHANGED : ROLE_TEXT,
                       i == design->selector ? "(process)" : design->variables.items[i].name);
    }
    int width = column_width(design, trace, state);
    int columns = MAX(area.width / width, 1);
    state->first_step = scroll_to(state->first_step, state->step, trace->length, columns);
    for (size_t step = state->first_step;
         step < MIN(trace->length, state->first_step + (size_t)columns); step++)
        draw_column(app, state, trace, step, cut_left(&area, width));
}

static int compare_indices(const void *first, const void *second) {
    return ORDER(*(const uint32_t *)first, *(const uint32_t *)second);
}

// Their positions in the ranking, the hottest first.
static index_vec list_fired(const struct app *app, const struct state *state,
                            const Ranking *ranking) {
    Heat *heat = analysis_model(app->analysis);
    g_auto(index_vec) deeds = {0};
    firing_list(&heat->firing, &heat->walks.items[app->run].trace, state->step, &deeds);
    index_vec positions = {0};
    VEC_EACH(deed, &deeds) {
        size_t line =
            indices_search(heat->firing.lines.items, heat->firing.lines.count, *deed / DEED_COUNT);
        if (*deed % DEED_COUNT != DEED_PASSED_OVER && ranking->positions[line] != NONE)
            VEC_PUSH(&positions, ranking->positions[line]);
    }
    VEC_SORT(&positions, compare_indices);
    return positions;
}

static void draw_fired(struct app *app, const struct state *state, struct rect area) {
    const Ranking *ranking = analysis_ranking(app->analysis, &app->method, LEVEL_LINE);
    g_auto(index_vec) positions = list_fired(app, state, ranking);
    struct pen pen = pen_at(cut_top(&area, 1), 0, ROLE_TEXT);
    pen_write(&pen, ROLE_BORDER, glyph(GLYPH_ACROSS));
    pen_printf(&pen, ROLE_STRONG, " fired on the way into state %zu, the hottest first ",
               state->step + 1);
    pen_repeat(&pen, ROLE_BORDER, GLYPH_ACROSS);
    for (size_t i = 0; i < positions.count && area.height > 0; i++) {
        if (i > 0 && positions.items[i] == positions.items[i - 1])
            continue;
        const struct entry *entry = &ranking->entries[positions.items[i]];
        uint32_t number = analysis_place(app->analysis, entry->element).line;
        pen = pen_at(cut_top(&area, 1), 0, row_role(entry->element == app->suspect, false));
        pen_printf(&pen, ROLE_DIM, " %5u ", number);
        draw_score(&pen, entry_heat(app, ranking, entry), entry->score);
        pen_skip(&pen, 1);
        draw_code_line(app, &pen, 0, number, -1);
    }
}

static void draw(struct app *app, void *data, struct rect area) {
    const struct excursion *walk = walk_of(app, data);
    if (!walk) {
        draw_notice(area, analysis_subject(app->analysis)->no_failure);
        return;
    }
    draw_title(app, walk, &area);
    draw_values(app, data, &walk->trace,
                cut_top(&area, (int)MIN(walk->trace.width + 1, (size_t)area.height * 3 / 5)));
    draw_fired(app, data, area);
}

static bool handle(struct app *app, void *data, const struct event *event) {
    struct state *state = data;
    const struct excursion *walk = walk_of(app, state);
    if (!walk)
        return false;
    const Trace *trace = &walk->trace;
    const Ranking *ranking = analysis_ranking(app->analysis, &app->method, LEVEL_LINE);
    if (event->action == ACTION_OPEN) {
        g_auto(index_vec) positions = list_fired(app, state, ranking);
        if (positions.count > 0)
            app_select_position(app, ranking, positions.items[0]);
        app->view = 0;
    } else if (event->action == ACTION_PANE) {
        app->run = (uint32_t)step_around(app->run, 1,
                                         MAX(analysis_model(app->analysis)->refuted_count, 1));
    } else if (event->action == ACTION_RIGHT) {
        bool goes_round = state->step + 1 == trace->length && trace->loops.count > 0;
        state->step =
            MIN(goes_round ? trace->loops.items[0] + 1 : state->step + 1, trace->length - 1);
    } else if (event->action == ACTION_LEFT) {
        state->step -= state->step > 0;
    } else if (event->action == ACTION_POINT || event->action == ACTION_FIRST ||
               event->action == ACTION_LAST) {
        event_moves(event, &state->step, trace->length, 1);
    } else {
        return event_moves(event, &state->top,
                           trace->width + 1 - MIN(trace->width, (size_t)state->page), state->page);
    }
    return true;
}

const struct view trace_view = {.name = "trace",
                                .key = '5',
                                .subjects = SUBJECT_MODEL,
                                .state_size = sizeof(struct state),
                                .draw = draw,
                                .handle = handle};
