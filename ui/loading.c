#include "ui/loading.h"

#include "ui/overlay.h"

struct request {
    struct analysis_options options;
    char *inputs[2];
    struct method method;
};

static void *load(void *context, struct progress *progress, GError **error) {
    g_autofree struct request *request = context;
    Analysis *analysis = analysis_open(&request->options, progress, error);
    if (analysis) {
        analysis_name_functions(analysis);
        // The first frame then has the ranking that will mostly stay.
        const struct ranker *quicker =
            analysis_suit_method(analysis, request->method).ranker->quicker;
        struct method first = method_of(quicker ? quicker : FIRST_FORMULA);
        analysis_prepare(analysis, &first, NULL);
    }
    g_free(request->inputs[0]);
    return analysis;
}

void loading_start(struct app *app, const char *run_file) {
    if (app->loading) {
        job_cancel(app->loading);
        analysis_close(job_finish(app->loading, NULL));
    }
    struct request *request = g_new(struct request, 1);
    *request = (struct request){
        .options = app->options->analysis, .inputs = {g_strdup(run_file)}, .method = app->method};
    if (run_file) {
        request->options.inputs = request->inputs;
        request->options.revision = NULL;
    }
    if (app->analysis)
        request->options.with_test_code = analysis_ranks_test_code(app->analysis) &&
                                          analysis_count_lines(app->analysis, SCOPE_RANKED) > 0;
    app->loading = job_start(load, request, terminal_wake_descriptor());
}

void loading_drop_analysis(struct app *app) {
    for (size_t view = 0; view < VIEW_COUNT; view++) {
        if (app->states[view] && VIEWS[view]->clear)
            VIEWS[view]->clear(app->states[view]);
        g_clear_pointer(&app->states[view], g_free);
    }
    VEC_FREE(&app->subgraph);
    g_clear_pointer(&app->analysis, analysis_close);
}

// A user who has moved off the top stays on the line, if it is still ranked.
static void adopt(struct app *app, Analysis *analysis) {
    uint32_t line = NONE;
    if (app->analysis && !app_is_at_top(app)) {
        struct place place = analysis_place(app->analysis, app->suspect);
        uint32_t file = names_find(&analysis_spectrum(analysis)->files, place.path);
        line = file == NONE ? NONE : analysis_line_at(analysis, file, place.line);
    }
    loading_drop_analysis(app);
    details_forget_history(app->details);
    app->analysis = analysis;
    app->method = analysis_suit_method(analysis, app->method);
    analysis_work_in_background(analysis, terminal_wake_descriptor());
    for (size_t view = 0; view < VIEW_COUNT; view++)
        app->states[view] = g_malloc0(VIEWS[view]->state_size);
    app->file = NONE;
    app->run = 0;
    app_select(app, line);
    app_follow_ranking(app, false);
}

bool loading_collect(struct app *app, GError **error) {
    // What is open may refer to the analysis on show.
    if (!app->loading || !job_has_ended(app->loading) || (app->overlay && app->analysis))
        return true;
    g_autoptr(GError) cause = NULL;
    Analysis *analysis = job_finish(g_steal_pointer(&app->loading), &cause);
    if (analysis)
        adopt(app, analysis);
    else if (app->analysis && !app->testing)
        app_complain(app, cause);
    return app->analysis || app->testing || error_pass(error, &cause);
}
