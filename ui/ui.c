// The main loop: draw, wait, take in finished work, handle input.
#include "base/text.h"
#include "ui/actions.h"
#include "ui/bars.h"
#include "ui/loading.h"
#include "ui/methods.h"
#include "ui/probing.h"
#include "ui/testing.h"

#include <unistd.h>

enum {
    WHEEL_ROWS = 3,
    BUSY_MILLISECONDS = 100,
    IDLE_MILLISECONDS = 1000, // how soon an edit made elsewhere shows
};

const struct view *const VIEWS[VIEW_COUNT] = {
    &source_view, &compare_view, &graph_view, &tests_view, &commits_view, &trace_view, &gan_view};

// Keeps the cursor on its line when the file changes on disk.
static void follow_edits(struct app *app) {
    uint32_t line = app_cursor_line(app);
    if (app->file == NONE || !analysis_refresh(app->analysis, app->file))
        return;
    details_forget_history(app->details);
    if (line != NONE)
        app->line_number = analysis_place(app->analysis, line).line;
}

static void draw_loading(struct app *app, struct rect area) {
    g_autofree char *status =
        app->testing ? testing_describe(app) : progress_describe(job_progress(app->loading));
    g_autofree char *command = app->testing ? recipe_describe(&app->recipe) : NULL;
    cut_top(&area, area.height / 2);
    cut_left(&area, (area.width - 30) / 2);
    if (command)
        draw_paragraph(&area, ROLE_STRONG, command);
    draw_paragraph(&area, ROLE_TEXT, status);
    draw_paragraph(&area, ROLE_DIM, "q quits");
}

static void draw_frame(struct app *app) {
    struct rect area = draw_begin();
    app->zones.count = 0;
    bars_draw_status(app, cut_top(&area, 1));
    struct rect bottom = cut_bottom(&area, 1);
    if (app->analysis) {
        follow_edits(app);
        VIEWS[app->view]->draw(app, app->states[app->view], area);
        bars_draw_keys(app, bottom);
    } else {
        draw_loading(app, area);
    }
    if (app->overlay)
        overlay_draw(app, area, bottom);
    draw_end();
}

static struct event event_of_mouse(const struct app *app, const struct keystroke *key) {
    for (size_t i = app->zones.count; i-- > 0;) {
        const struct zone *zone = &app->zones.items[i];
        if (!rect_contains(zone->rect, key->x, key->y))
            continue;
        if (key->kind == INPUT_CLICK)
            return zone->event;
        return (struct event){.action = ACTION_WHEEL,
                              .pane = zone->event.pane,
                              .value = (long)key->wheel * WHEEL_ROWS};
    }
    return (struct event){0};
}

static struct event event_of_key(const struct app *app, const struct keystroke *key) {
    const char *name = app_key_meant(app, key->name);
    for (size_t view = 0; view < VIEW_COUNT; view++)
        if (name[0] == VIEWS[view]->key && !name[1])
            return (struct event){.action = ACTION_VIEW, .value = VIEWS[view]->key};
    const struct binding *binding =
        app_find_binding(app, name, app->overlay ? NULL : VIEWS[app->view]->name);
    return (struct event){.action = binding ? binding->action : ACTION_NONE};
}

static void handle_input(struct app *app, const struct keystroke *key) {
    struct event event = key->kind == INPUT_KEY ? event_of_key(app, key) : event_of_mouse(app, key);
    g_clear_pointer(&app->message, g_free);
    app->holds_selection = true;
    if (!app->analysis)
        app->quitting = event.action == ACTION_BACK || event.action == ACTION_QUIT ||
                        event.action == ACTION_CANCEL;
    else if (app->overlay)
        overlay_handle(app, key, &event);
    else if (event.action == ACTION_NONE && key->kind == INPUT_KEY)
        app_say(app, "%s does nothing here; ? lists the keys.", key->name);
    else if (!VIEWS[app->view]->handle(app, app->states[app->view], &event))
        actions_handle(app, &event);
}

// Keys that are waiting are handled before the next frame, so a held key never lags.
static void drain_input(struct app *app) {
    for (struct keystroke key; !app->quitting && (key = terminal_read()).kind != INPUT_NONE;) {
        if (key.kind != INPUT_RESIZE)
            handle_input(app, &key);
    }
}

static bool run_loop(struct app *app, GError **error) {
    while (!app->quitting && !terminal_is_ending()) {
        if (!testing_follow(app, error) || !loading_collect(app, error))
            return false;
        details_collect(app->details);
        probing_follow(app);
        methods_follow(app);
        draw_frame(app);
        bool is_busy = app->loading || app->testing || app->probe_job ||
                       (app->analysis && analysis_progress(app->analysis, NULL));
        terminal_wait(is_busy ? BUSY_MILLISECONDS : IDLE_MILLISECONDS);
        drain_input(app);
    }
    return true;
}

static bool start_screen(const struct ui_options *options, GError **error) {
    struct theme theme;
    if (!terminal_start(options->mouse, error))
        return false;
    if (!theme_load(&theme,
                    options->theme ? options->theme : theme_default_name(terminal_colours()),
                    error)) {
        terminal_stop();
        return false;
    }
    draw_configure(&theme, options->ascii);
    return true;
}

bool ui_run(const struct ui_options *options, GError **error) {
    if (!start_screen(options, error))
        return false;
    struct app app = {.options = options, .method = options->method, .level = options->level};
    app.details = details_new(terminal_wake_descriptor());
    if (options->collection) {
        app.recipe = recipe_copy(&options->collection->recipe);
        testing_start(&app, options->collection);
    } else {
        loading_start(&app, NULL);
    }
    bool ok = run_loop(&app, error);
    terminal_stop();
    testing_stop(&app);
    probing_stop(&app);

    // Blame and a read from a pipe cannot be cancelled, and neither has anything to save. After a
    // signal, nobody waits for memory to be freed.
    bool is_busy = app.loading || !details_free(app.details);
    if (ok && (terminal_is_ending() || is_busy))
        _exit(EXIT_SUCCESS);
    overlay_close(&app);
    loading_drop_analysis(&app);
    recipe_clear(&app.recipe);
    VEC_FREE(&app.zones);
    g_free(app.query);
    g_free(app.message);
    return ok;
}
