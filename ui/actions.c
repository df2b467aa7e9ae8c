#include "ui/actions.h"

#include "base/files.h"
#include "base/text.h"
#include "ui/editor.h"
#include "ui/entries.h"
#include "ui/help.h"
#include "ui/loading.h"
#include "ui/methods.h"
#include "ui/probing.h"
#include "ui/testing.h"

static void search(struct app *app, int direction) {
    const struct view *view = VIEWS[app->view];
    if (view->search ? view->search(app, app->states[app->view], direction)
                     : search_entries(app, app_ranking(app), direction))
        return;
    app_say(app, "Nothing matches \"%s\".", app->query);
    g_clear_pointer(&app->query, g_free);
}

static void start_search(struct app *app, const char *text) {
    g_free(app->query);
    app->query = *text ? g_strdup(text) : NULL;
    if (app->query)
        search(app, 1);
}

static void step(struct app *app, int direction) {
    if (app->query) {
        search(app, direction);
        return;
    }
    const Ranking *ranking = app_ranking(app);
    // Stepping back from the first position wraps to a huge one, which ends the loop too.
    for (size_t position = app_position(app, ranking) + (size_t)direction;
         position < ranking->count; position += (size_t)direction)
        if (!analysis_is_checked(app->analysis, ranking, ranking->entries[position].element)) {
            app_select_position(app, ranking, position);
            return;
        }
    app_select(app, app->suspect);
    app_say(app, "No unchecked suspect comes %s this one.", direction > 0 ? "after" : "before");
}

static uint32_t find_file(const Spectrum *spectrum, const char *name) {
    uint32_t found = names_find(&spectrum->files, name);
    for (uint32_t file = 0; found == NONE && file < spectrum_file_count(spectrum); file++)
        if (strcmp(path_base(spectrum_path(spectrum, file)), name) == 0)
            found = file;
    return found;
}

static void go_to_line(struct app *app, const char *text) {
    const char *colon = strrchr(text, ':');
    g_autofree char *name = colon ? g_strstrip(g_strndup(text, (size_t)(colon - text))) : NULL;
    const char *digits = text_skip_space(colon ? colon + 1 : text);
    uint32_t file = name ? find_file(app_spectrum(app), name) : app->file;
    uint32_t number = 0;
    if (strcmp(text, "q") == 0) {
        app->quitting = true;
    } else if (!text_read_uint(&digits, &number) || *text_skip_space(digits)) {
        app_say(app, "Type a line number, or FILE:LINE.");
    } else if (file == NONE) {
        app_say(app, "The coverage has no such file.");
    } else if (analysis_source(app->analysis, file)) {
        app->file = file;
        app->line_number =
            CLAMP(number, 1, MAX(analysis_source(app->analysis, file)->line_count, 1));
        app->jumped = true;
        app->view = 0;
        source_view.handle(app, app->states[0], &(struct event){.action = ACTION_OPEN});
    } else if (analysis_line_at(app->analysis, file, number) != NONE) {
        app_select(app, analysis_line_at(app->analysis, file, number));
    } else {
        app_say(app, "The coverage has nothing for that line, and there is no source.");
    }
}

static void toggle_test_code(struct app *app) {
    bool was_at_top = app_is_at_top(app);
    size_t before = analysis_count_lines(app->analysis, SCOPE_RANKED);
    analysis_rank_test_code(app->analysis, !analysis_ranks_test_code(app->analysis));
    app_follow_ranking(app, was_at_top);
    size_t after = analysis_count_lines(app->analysis, SCOPE_RANKED);
    size_t lines = MAX(before, after) - MIN(before, after);
    app_say(app, "%s %zu line%s of test code.",
            analysis_ranks_test_code(app->analysis) ? "Ranking" : "Leaving out", lines,
            plural(lines));
}

static void toggle_checked(struct app *app) {
    const Ranking *ranking = app_ranking(app);
    uint32_t line = app_cursor_line(app);
    g_autoptr(GError) error = NULL;
    if (line == NONE)
        app_say(app, "The coverage has nothing for this line.");
    else if (!analysis_set_checked(app->analysis, ranking, line,
                                   !analysis_is_checked(app->analysis, ranking, line), &error))
        app_complain(app, error);
}

static void show_view(struct app *app, long key) {
    for (size_t view = 0; view < VIEW_COUNT; view++)
        if (VIEWS[view]->key == key && view != app->view &&
            app_offers(app, VIEWS[view]->subjects)) {
            app->view = view;
            app_select(app, app_selected_line(app));
        }
}

static void focus_on_next_fault(struct app *app) {
    const fault_vec *faults = analysis_faults(app->analysis);
    const index_vec *focus = analysis_focus(app->analysis);
    size_t next = 0;
    VEC_EACH(fault, faults)
        if (focus->count > 0 && focus->items[0] == fault->runs.items[0])
            next = (size_t)(fault - faults->items) + 1;
    const index_vec *runs = next < faults->count ? &faults->items[next].runs : &(index_vec){0};
    analysis_set_focus(app->analysis, runs->items, runs->count);
    app_follow_ranking(app, true);
    app->holds_selection = false;
    if (runs->count > 0)
        app_say(app, "Fault %zu of %zu, with %zu failing test%s.", next + 1, faults->count,
                runs->count, plural(runs->count));
    else
        app_say(app, faults->count ? "All failing tests count again."
                                   : "The failing tests point to one fault.");
}

static void cancel(struct app *app) {
    if (!app->query) {
        testing_cancel(app);
        probing_cancel(app);
        methods_cancel(app);
    }
    g_clear_pointer(&app->query, g_free);
}

void actions_handle(struct app *app, const struct event *event) {
    switch (event->action) {
    case ACTION_VIEW:
        show_view(app, event->value);
        break;
    case ACTION_NEXT:
    case ACTION_PREVIOUS:
        step(app, event->action == ACTION_NEXT ? 1 : -1);
        break;
    case ACTION_HOTTEST:
        app_select_position(app, app_ranking(app), 0);
        break;
    case ACTION_SEARCH:
        overlay_prompt(app, "/", start_search);
        break;
    case ACTION_GO_TO_LINE:
        overlay_prompt(app, ":", go_to_line);
        break;
    case ACTION_RANKER:
        methods_pick_ranker(app);
        break;
    case ACTION_GAN:
        methods_toggle_gan(app);
        break;
    case ACTION_AUGMENTER:
        methods_pick_augmenter(app);
        break;
    case ACTION_LEVEL:
        app->level = (app->level + 1) % LEVEL_COUNT;
        break;
    case ACTION_TEST_CODE:
        toggle_test_code(app);
        break;
    case ACTION_CHECK:
        toggle_checked(app);
        break;
    case ACTION_RUN:
        testing_offer(app);
        break;
    case ACTION_RELOAD:
        loading_start(app, design_path(analysis_model(app->analysis)->design));
        break;
    case ACTION_PROBE:
        probing_offer(app);
        break;
    case ACTION_FAULT:
        focus_on_next_fault(app);
        break;
    case ACTION_DEBUG:
        testing_debug(app, NONE);
        break;
    case ACTION_EDIT:
        editor_open(app);
        break;
    case ACTION_WARNINGS:
        help_show_warnings(app);
        break;
    case ACTION_HELP:
        help_show_keys(app);
        break;
    case ACTION_REPAINT:
        draw_repaint_all();
        break;
    case ACTION_CANCEL:
        cancel(app);
        break;
    case ACTION_BACK:
        app->quitting = app->view == 0;
        show_view(app, VIEWS[0]->key);
        break;
    case ACTION_QUIT:
        app->quitting = true;
        break;
    default:
        break;
    }
}
