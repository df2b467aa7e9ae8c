#include "ui/probing.h"

#include "ui/overlay.h"

static void start(struct app *app, size_t choice, void *context) {
    app->probe_saves = 0;
    app->probe_job = job_start(probing_run, app->probing, terminal_wake_descriptor());
}

void probing_offer(struct app *app) {
    g_autoptr(GError) error = NULL;
    if (app->probe_job || app->testing) {
        app_say(app, "%s are running; Esc stops them.", app->testing ? "The tests" : "Probes");
        return;
    }
    probing_free(app->probing);
    if (!(app->probing = analysis_plan_probes(app->analysis, &app->method, NULL, &error))) {
        overlay_pager(app, "Cannot probe", error->message);
        return;
    }
    g_autofree char *command = recipe_describe(&app->probing->plan.recipe);
    g_autofree char *heading =
        g_strdup_printf("%s\non a copy of the project, in a sandbox", command);
    struct overlay *picker = overlay_picker(app, "Probe the suspects?", start, NULL);
    picker_set_heading(picker, heading);
    picker_add(picker, "probe", "try small changes for " G_STRINGIFY(USUAL_BUDGET) " seconds",
               false);
}

void probing_follow(struct app *app) {
    if (!app->probe_job || !app->analysis || app->overlay)
        return;
    bool has_ended = job_has_ended(app->probe_job);
    if (app->probing->saves != app->probe_saves &&
        (has_ended || !analysis_progress(app->analysis, NULL))) {
        app->probe_saves = app->probing->saves;
        analysis_take_findings(app->analysis);
    }
    if (!has_ended)
        return;
    g_autoptr(GError) error = NULL;
    if (job_finish(g_steal_pointer(&app->probe_job), &error))
        app_say(app, "The probes are done; H goes to the hottest line.");
    else if (!error_is(error, ERROR_CANCELLED))
        overlay_pager(app, "The probes did not run", error->message);
}

char *probing_describe(const struct app *app) {
    return app->probe_job ? progress_describe(job_progress(app->probe_job)) : NULL;
}

void probing_cancel(struct app *app) {
    if (app->probe_job)
        job_cancel(app->probe_job);
}

void probing_stop(struct app *app) {
    probing_cancel(app);
    if (app->probe_job)
        job_finish(g_steal_pointer(&app->probe_job), NULL);
    g_clear_pointer(&app->probing, probing_free);
}
