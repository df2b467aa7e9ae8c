#include "ui/bars.h"

#include "base/files.h"
#include "base/text.h"
#include "ui/probing.h"
#include "ui/testing.h"

enum {
    WIDTH_FOR_PROJECT = 70,
    LONGEST_NAME = 24
};

static void draw_button(struct app *app, struct pen *pen, const char *usual, const char *label,
                        struct event event, bool is_on) {
    g_autofree char *key = app_keys_for(app, usual);
    key[strcspn(key, " ")] = '\0';
    int width = text_width(key) + text_width(label) + 3;
    if (!*key || width - 1 > pen_room(pen))
        return;
    app_add_zone(app, (struct rect){pen->x, pen->y, width, 1}, event.action, 0, event.value);
    pen_printf(pen, ROLE_ACCENT, " %s", key);
    pen_printf(pen, is_on ? ROLE_ACCENT : ROLE_TEXT, " %s ", label);
}

static void draw_right_button(struct app *app, struct pen *pen, const char *key, const char *label,
                              enum action action) {
    struct pen right = pen_take_right(pen, text_width(key) + text_width(label) + 3);
    draw_button(app, &right, key, label, (struct event){.action = action}, false);
}

static void draw_name(struct pen *pen, const char *name) {
    struct pen limited = pen_take(pen, MIN(text_width(name), LONGEST_NAME));
    pen_write(&limited, ROLE_TEXT, name);
    pen_skip(pen, 2);
}

static void draw_standing(struct app *app, struct pen *pen) {
    const Analysis *analysis = app->analysis;
    g_autofree char *method = method_ranker_name(&app->method);
    pen_printf(pen, ROLE_FAILED, "%zu failed", analysis_count_runs(analysis, VERDICT_FAILED));
    if (analysis_focus(analysis)->count > 0)
        pen_write(pen, ROLE_WARNING, " (focus)");
    else if (analysis_faults(analysis)->count > 0)
        pen_printf(pen, ROLE_WARNING, " (] %zu faults)", analysis_faults(analysis)->count);
    pen_printf(pen, ROLE_PASSED, "  %zu passed", analysis_count_runs(analysis, VERDICT_PASSED));
    pen_printf(pen, ROLE_STRONG, "   %s", method);
    const struct augmenter *augmenter = app->method.augmenter;
    pen_printf(pen, augmenter == NO_AUGMENTER ? ROLE_TEXT : ROLE_CHANGED, "  %s",
               augmenter == NO_AUGMENTER    ? "GAN off"
               : augmenter == GAN_AUGMENTER ? "GAN on"
                                            : augmenter->name);
    size_t test_lines = analysis_count_lines(analysis, SCOPE_TEST_CODE);
    g_autofree char *left_out =
        g_strdup_printf("   %zu test line%s left out", test_lines, plural(test_lines));
    if (test_lines > 0 && text_width(left_out) <= pen_room(pen))
        pen_write(pen, ROLE_TEXT, left_out);
}

void bars_draw_status(struct app *app, struct rect row) {
    struct pen pen = pen_at(row, 0, ROLE_BAR);
    pen_write(&pen, ROLE_ACCENT, " hotline  ");
    if (!app->analysis)
        return;
    unsigned warnings = analysis_warnings(app->analysis)->len;
    g_autofree char *label = g_strdup_printf("%u warning%s", warnings, plural(warnings));
    if (row.width >= WIDTH_FOR_PROJECT)
        draw_right_button(app, &pen, "?", "help", ACTION_HELP);
    if (warnings > 0 && row.width >= WIDTH_FOR_PROJECT)
        draw_right_button(app, &pen, "w", label, ACTION_WARNINGS);

    const char *branch = details_branch(app->details, app->analysis);
    if (pen_room(&pen) >= WIDTH_FOR_PROJECT - 10 && analysis_root(app->analysis))
        draw_name(&pen, path_base(analysis_root(app->analysis)));
    if (row.width >= WIDTH_FOR_PROJECT && branch)
        draw_name(&pen, branch);
    draw_standing(app, &pen);
}

static void draw_hints(struct app *app, struct pen *pen) {
    const char *view = VIEWS[app->view]->name;
    for (const struct binding *binding = BINDINGS; binding->keys; binding++) {
        g_autofree char *key = g_strndup(binding->keys, strcspn(binding->keys, " "));
        if (binding->hint && app_find_binding(app, key, view) == binding)
            draw_button(app, pen, key, binding->hint, (struct event){.action = binding->action},
                        false);
    }
}

void bars_draw_keys(struct app *app, struct rect row) {
    struct pen pen = pen_at(row, 0, ROLE_BAR);
    if (app->message) {
        pen_printf(&pen, app->message_is_error ? ROLE_FAILED : ROLE_WARNING, " %s", app->message);
        return;
    }
    if (app->query) {
        pen_printf(&pen, ROLE_ACCENT, " /%s", app->query);
        pen_write(&pen, ROLE_TEXT, "   n next match   N previous   Esc ends the search");
        return;
    }
    const struct progress *progress =
        app->loading ? job_progress(app->loading) : analysis_progress(app->analysis, NULL);
    g_autofree char *work = app->testing     ? testing_describe(app)
                            : app->probe_job ? probing_describe(app)
                            : progress       ? progress_describe(progress)
                                             : NULL;
    if (work) {
        pen_printf(&pen, ROLE_WARNING, " %s", work);
        pen_write(&pen, ROLE_TEXT, "   Esc stops");
        return;
    }
    for (size_t i = 0; i < VIEW_COUNT; i++)
        if ((!VIEWS[i]->is_minor || i == app->view) && app_offers(app, VIEWS[i]->subjects))
            draw_button(app, &pen, (char[]){VIEWS[i]->key, '\0'}, VIEWS[i]->name,
                        (struct event){.action = ACTION_VIEW, .value = VIEWS[i]->key},
                        i == app->view);
    pen_skip(&pen, 2);
    draw_hints(app, &pen);
}
