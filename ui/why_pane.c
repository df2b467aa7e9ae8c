#include "ui/why_pane.h"

#include "base/files.h"
#include "base/text.h"
#include "ui/entries.h"

enum {
    MOST_NAMES = 12
};

static char *explain_unranked(const struct app *app, uint32_t line) {
    static const char *const scopes[SCOPE_COUNT] = {
        [SCOPE_RANKED] = "No failing test counts, so nothing is ranked.",
        [SCOPE_TEST_CODE] = "Test code is not ranked; t ranks it too.",
        [SCOPE_SYSTEM] = "System headers are not ranked.",
        [SCOPE_NO_CODE] = "There is no code on this line.",
        [SCOPE_EXCLUDED] = "This path is excluded from the ranking.",
    };
    if (line == NONE)
        return g_strdup(app->file == NONE ? scopes[SCOPE_RANKED]
                                          : "The coverage has nothing for this line.");
    return g_strdup(scopes[analysis_scope(app->analysis, line)]);
}

static char *explain(const struct app *app, const Ranking *ranking, uint32_t line) {
    const struct entry *entry = ranking_entry_of(ranking, line);
    if (!entry)
        return explain_unranked(app, line);
    g_autoptr(GPtrArray) reasons = analysis_reasons(app->analysis, ranking, entry);
    g_ptr_array_add(reasons, NULL);
    return g_strjoinv(" ", (char **)reasons->pdata);
}

// A test's name without its file, package or class, where the rest is long enough to tell it by.
static const char *short_name(const char *name) {
    const char *start = name;
    for (const char *at = name; *at && !strchr("[( ", *at); at++)
        if (strchr(".:#", *at) && g_ascii_isalpha(at[1]) && strcspn(at + 1, ".:#[(/") >= 6)
            start = at + 1;
    return start;
}

static void draw_tests(const struct app *app, struct rect *area, uint32_t line,
                       enum verdict verdict) {
    const Evidence *evidence = analysis_evidence(app->analysis);
    uint32_t total = verdict == VERDICT_FAILED ? evidence->ef[line] : evidence->ep[line];
    if (total == 0)
        return;
    struct pen pen = pen_at(cut_top(area, 1), 0, ROLE_TEXT);
    pen_write(&pen, verdict == VERDICT_FAILED ? ROLE_FAILED : ROLE_PASSED,
              verdict == VERDICT_FAILED ? "failing " : "passing ");
    uint32_t shown = 0;
    for (size_t i = 0; i < evidence->spectrum->runs.count && shown < MIN(total, MOST_NAMES); i++) {
        const struct run *run = &evidence->spectrum->runs.items[i];
        if (evidence->verdicts[i] != verdict || !row_has(&run->rows[LAYER_LINE], line))
            continue;
        int reserved = shown + 1 < total ? (int)strlen(", and 99 more") : (int)strlen(", ");
        if (shown > 0 && text_width(short_name(run->name)) + reserved > pen_room(&pen))
            break;
        pen_printf(&pen, ROLE_TEXT, "%s%s", shown++ > 0 ? ", " : "", short_name(run->name));
    }
    if (shown < total)
        pen_printf(&pen, ROLE_DIM, " and %u more", total - shown);
}

static void draw_blame(const struct app *app, struct rect *area) {
    uint32_t committed = analysis_committed_line(app->analysis, app->file, app->line_number);
    if (committed == 0 || committed == NONE)
        return;
    const struct blame *blame = details_blame(
        app->details, app->analysis, spectrum_path(app_spectrum(app), app->file), committed);
    if (!blame)
        return;
    g_autofree char *date = text_date(blame->time);
    struct pen pen = pen_at(cut_top(area, 1), 0, ROLE_TEXT);
    pen_printf(&pen, ROLE_CHANGED, "%.*s ", REPO_SHORT_ID, blame->commit);
    pen_write(&pen, ROLE_TEXT, blame->summary);
    pen_printf(&pen, ROLE_DIM, "  %s, %s", blame->author, date);
}

static void draw_code(struct app *app, struct rect row) {
    struct pen pen = pen_at(row, 0, ROLE_TEXT);
    uint32_t line = app_cursor_line(app);
    pen_printf(&pen, ROLE_STRONG, "%s:%u  ", path_base(spectrum_path(app_spectrum(app), app->file)),
               app->line_number);
    if (line == NONE || analysis_place(app->analysis, line).state != PLACE_STALE)
        draw_code_line(app, &pen, app->file, app->line_number, -1);
}

static void draw_rule(struct rect row, int divider) {
    struct pen pen = pen_at(row, 0, ROLE_TEXT);
    struct pen left = pen_take(&pen, divider);
    pen_repeat(&left, ROLE_BORDER, GLYPH_ACROSS);
    if (divider > 0)
        pen_write(&pen, ROLE_BORDER, glyph(GLYPH_JOIN_UP));
    pen_repeat(&pen, ROLE_BORDER, GLYPH_ACROSS);
}

void why_pane_draw(struct app *app, const Ranking *ranking, struct rect *area, int divider,
                   bool with_code) {
    if (area->height < 8)
        return;
    struct rect pane = cut_bottom(area, CLAMP(area->height / 4 + 1, 3, 8) + with_code);
    draw_rule(cut_top(&pane, 1), divider);
    cut_left(&pane, 1);
    cut_right(&pane, 1);
    if (with_code && app->file != NONE)
        draw_code(app, cut_top(&pane, 1));
    uint32_t line = app_cursor_line(app);
    g_autofree char *why = explain(app, ranking, line);
    draw_paragraph(&pane, ROLE_TEXT, why);
    const struct finding *cure = line == NONE ? NULL : analysis_cure(app->analysis, line);
    for (int i = 0; cure && cure->after && i < 2 && pane.height > 1 - i; i++) {
        struct pen pen = pen_at(cut_top(&pane, 1), 0, ROLE_TEXT);
        pen_printf(&pen, i ? ROLE_PASSED : ROLE_FAILED, "%c %s", "-+"[i],
                   i ? cure->after : cure->before);
    }
    if (line != NONE) {
        draw_tests(app, &pane, line, VERDICT_FAILED);
        if (pane.height > 1)
            draw_tests(app, &pane, line, VERDICT_PASSED);
    }
    if (app->file != NONE)
        draw_blame(app, &pane);
}
