#include "ui/source_pane.h"

#include "base/text.h"
#include "ui/entries.h"
#include "ui/methods.h"

#include <stdio.h>

enum {
    SIDESTEP = 8,
    MOST_HIDDEN_COLUMNS = 4000,
    LEAST_CODE_WIDTH = 24, // the counts make way for this much code
};

struct gutter {
    int number_width, failing_width, passing_width;
    bool has_counts;
};

static int digits(uint32_t number) {
    return snprintf(NULL, 0, "%u", number);
}

static const Ranking *line_ranking(const struct app *app) {
    return analysis_ranking(app->analysis, &app->method, LEVEL_LINE);
}

static void draw_heat(const struct app *app, struct pen *pen, const struct gutter *gutter,
                      uint32_t line) {
    const Ranking *ranking = line_ranking(app);
    const Evidence *evidence = analysis_evidence(app->analysis);
    const struct entry *entry = ranking_entry_of(ranking, line);
    int heat = entry_heat(app, ranking, entry);
    struct pen score = pen_take(pen, SCORE_WIDTH);
    if (heat != COLD)
        draw_score(&score, heat, entry->score);
    if (!gutter->has_counts)
        return;
    struct pen counts = pen_take(pen, 2 * gutter->failing_width + gutter->passing_width + 3);
    if (line == NONE)
        return;
    pen_printf(&counts, evidence->ef[line] > 0 ? ROLE_FAILED : ROLE_DIM, " %*u",
               gutter->failing_width, evidence->ef[line]);
    pen_printf(&counts, ROLE_DIM, "/%-*u", gutter->failing_width, evidence->failed);
    pen_printf(&counts, evidence->ep[line] > 0 ? ROLE_PASSED : ROLE_DIM, " %*u",
               gutter->passing_width, evidence->ep[line]);
}

// One column: a tick, or which way augmentation has moved the line.
static void draw_mark(const struct app *app, struct pen pen, uint32_t line) {
    const struct entry *entry = ranking_entry_of(line_ranking(app), line);
    const Ranking *baseline = methods_baseline(app, LEVEL_LINE);
    if (line != NONE && analysis_is_checked(app->analysis, NULL, line))
        pen_write(&pen, ROLE_PASSED, glyph(GLYPH_CHECK));
    else if (baseline && entry_heat(app, baseline, entry) != COLD)
        draw_change(&pen, entry, ranking_entry_of(baseline, line));
}

static void draw_line(struct app *app, const struct source_pane *pane, struct pen *pen,
                      const struct gutter *gutter, uint32_t number) {
    uint32_t line = analysis_line_at(app->analysis, app->file, number);
    pen_printf(pen, number == app->line_number ? ROLE_STRONG : ROLE_DIM, " %*u",
               gutter->number_width, number);
    pen_write(pen, ROLE_CHANGED,
              analysis_committed_line(app->analysis, app->file, number) == 0 ? "+" : " ");
    draw_heat(app, pen, gutter, line);
    draw_mark(app, pen_take(pen, 1), line);
    bool is_explained = app->subgraph_generation == analysis_generation(app->analysis) &&
                        indices_have(&app->subgraph, line);
    pen_write(pen, ROLE_ACCENT, is_explained ? glyph(GLYPH_DOT) : " ");
    draw_code_line(app, pen, app->file, number, pane->hidden_columns);
}

// Each row has the hottest of the lines that it stands for, and the rows in view have a thumb.
static void draw_minimap(struct app *app, const struct source_pane *pane, struct rect area,
                         uint32_t line_count) {
    const Ranking *ranking = line_ranking(app);
    uint64_t span = MAX(line_count, (uint32_t)area.height);
    g_autofree uint32_t *hottest = indices_new((size_t)area.height);
    size_t count = 0;
    const uint32_t *lines = analysis_file_lines(app->analysis, app->file, &count);
    for (size_t i = 0; i < count; i++) {
        if (analysis_evidence(app->analysis)->ef[lines[i]] == 0)
            continue;
        struct place place = analysis_place(app->analysis, lines[i]);
        uint64_t row = MIN((place.line - UINT64_C(1)) * (uint64_t)area.height / MAX(span, 1),
                           (uint64_t)area.height);
        if (place.state == PLACE_EXACT)
            hottest[row] = MIN(hottest[row], ranking->positions[lines[i]]);
    }
    for (int row = 0; row < area.height; row++) {
        uint64_t first = (uint64_t)row * span / (uint64_t)area.height;
        uint64_t end = (uint64_t)(row + 1) * span / (uint64_t)area.height;
        const struct entry *entry = hottest[row] == NONE ? NULL : &ranking->entries[hottest[row]];
        int heat = entry_heat(app, ranking, entry);
        struct pen pen = pen_at(area, row, ROLE_TEXT);
        pen_write(&pen, ROLE_DIM,
                  end > pane->top && first < pane->top + (size_t)pane->page ? glyph(GLYPH_THUMB)
                                                                            : " ");
        if (heat != COLD)
            pen_write(&pen, ROLE_HEAT + heat,
                      role_has_background(ROLE_HEAT + heat) ? " " : glyph(GLYPH_SHADE + heat));
        long target =
            entry ? (long)analysis_place(app->analysis, entry->element).line - 1 : (long)first;
        app_add_zone(app, (struct rect){area.x, area.y + row, area.width, 1}, ACTION_POINT,
                     PANE_SOURCE, target);
    }
}

static void draw_title(const struct app *app, struct rect row, bool has_keys) {
    size_t count = 0;
    const uint32_t *lines = analysis_file_lines(app->analysis, app->file, &count);
    uint32_t line = app_cursor_line(app);
    for (uint32_t above = app->line_number;
         line == NONE && above > 1 && above + 20 > app->line_number;)
        line = analysis_line_at(app->analysis, app->file, --above);
    const char *function = line == NONE ? NULL : analysis_function(app->analysis, line);

    struct pen pen = pen_at(row, 0, ROLE_TEXT);
    pen_skip(&pen, 1);
    if (count > 0 && analysis_place(app->analysis, lines[0]).state == PLACE_STALE)
        pen_write_right(&pen, ROLE_WARNING, " stale: rerun the tests ");
    pen_write_tail(&pen, has_keys ? ROLE_ACCENT : ROLE_STRONG,
                   spectrum_path(app_spectrum(app), app->file));
    if (function)
        pen_printf(&pen, (enum role)TOKEN_FUNCTION, "  %s%s", function,
                   strchr(function, '(') || analysis_model(app->analysis) ? "" : "()");
}

void source_pane_draw(struct app *app, struct source_pane *pane, struct rect area, bool has_keys) {
    if (app->file == NONE)
        return;
    draw_title(app, cut_top(&area, 1), has_keys);
    const Document *document = analysis_source(app->analysis, app->file);
    if (!document) {
        draw_notice(area,
                    "No source for this file.\n\nStart Hotline in the project's folder, or name "
                    "that with -C, to see the heatmap.");
        return;
    }
    pane->page = area.height;
    size_t position = CLAMP(app->line_number, 1, MAX(document->line_count, 1)) - 1;
    if (app->jumped) {
        pane->top = position - MIN(position, (size_t)area.height / 2);
        pane->hidden_columns = 0;
        app->jumped = false;
    }
    pane->top = scroll_to(pane->top, position, document->line_count, area.height);
    app_add_zone(app, area, ACTION_NONE, PANE_SOURCE, 0);
    draw_minimap(app, pane, cut_right(&area, 2), document->line_count);

    const Evidence *evidence = analysis_evidence(app->analysis);
    struct gutter gutter = {.number_width = digits(document->line_count),
                            .failing_width = digits(evidence->failed),
                            .passing_width = digits(evidence->passed)};
    gutter.has_counts = area.width - gutter.number_width - SCORE_WIDTH - 2 * gutter.failing_width -
                            gutter.passing_width - 7 >=
                        LEAST_CODE_WIDTH;
    for (int row = 0; row < area.height && pane->top + (size_t)row < document->line_count; row++) {
        size_t index = pane->top + (size_t)row;
        struct pen pen = pen_at(area, row, row_role(index == position, has_keys));
        draw_line(app, pane, &pen, &gutter, (uint32_t)index + 1);
        app_add_zone(app, (struct rect){area.x, area.y + row, area.width, 1}, ACTION_POINT,
                     PANE_SOURCE, (long)index);
    }
}

bool source_pane_handle(struct app *app, struct source_pane *pane, const struct event *event) {
    const Document *document = app->file == NONE ? NULL : analysis_source(app->analysis, app->file);
    if (!document)
        return false;
    if (event->action == ACTION_LEFT || event->action == ACTION_RIGHT) {
        int columns = pane->hidden_columns + (event->action == ACTION_LEFT ? -SIDESTEP : SIDESTEP);
        pane->hidden_columns = CLAMP(columns, 0, MOST_HIDDEN_COLUMNS);
        return true;
    }
    size_t position = MAX(app->line_number, 1) - 1;
    if (!event_moves(event, &position, document->line_count, pane->page))
        return false;
    if (event->action == ACTION_POINT)
        app->jumped = position < pane->top || position >= pane->top + (size_t)pane->page;
    else if (event->action != ACTION_UP && event->action != ACTION_DOWN)
        event_moves(event, &pane->top, document->line_count, pane->page);
    app->line_number = (uint32_t)position + 1;
    return true;
}

bool source_pane_search(struct app *app, int direction) {
    const Document *document = app->file == NONE ? NULL : analysis_source(app->analysis, app->file);
    size_t position = MAX(app->line_number, 1) - 1;
    for (uint32_t tried = 0; document && tried < document->line_count; tried++) {
        position = step_around(position, direction, document->line_count);
        size_t length = 0;
        const char *text = document_line(document, (uint32_t)position + 1, &length);
        if (app_find_match(app, text, length)) {
            app->line_number = (uint32_t)position + 1;
            app->jumped = true;
            return true;
        }
    }
    return false;
}
