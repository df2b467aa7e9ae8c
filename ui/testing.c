#include "ui/testing.h"

#include "base/files.h"
#include "base/text.h"
#include "collect/debugger.h"
#include "repo/repo.h"
#include "ui/loading.h"
#include "ui/overlay.h"

struct testing {
    struct collection collection;
    char *root;
    struct job *job;
    char *partial;
    int64_t shown; // when the partial file on show was written
};

static void *collect(void *testing, struct progress *progress, GError **error) {
    return collection_run(&((struct testing *)testing)->collection, progress, error);
}

void testing_start(struct app *app, const struct collection *collection) {
    struct testing *testing = app->testing = g_new0(struct testing, 1);
    testing->collection = *collection;
    testing->collection.root = testing->root = g_strdup(collection->root);
    testing->collection.recipe = recipe_copy(&collection->recipe);
    testing->partial = collection_partial_path(collection);
    testing->shown = file_modified(testing->partial);
    testing->job = job_start(collect, testing, terminal_wake_descriptor());
}

static char *finish(struct app *app, GError **error) {
    g_autofree struct testing *testing = g_steal_pointer(&app->testing);
    char *path = job_finish(testing->job, error);
    recipe_clear(&testing->collection.recipe);
    g_free(testing->root);
    g_free(testing->partial);
    return path;
}

static void start_chosen(struct app *app, size_t choice, void *context) {
    testing_start(app, &(struct collection){.root = analysis_root(app->analysis),
                                            .recipe = app->recipe,
                                            .only_failed = choice == 1});
}

void testing_offer(struct app *app) {
    const char *root = analysis_root(app->analysis);
    g_autoptr(GError) error = NULL;
    if (app->testing) {
        app_say(app, "The tests are running; Esc stops them.");
        return;
    }
    if (!app->recipe.command && !app->recipe.each) {
        recipe_clear(&app->recipe);
        app->recipe.folder = path_real(".");
        if (!recipe_complete(&app->recipe, root, false, &error)) {
            overlay_pager(app, "No tests to run", error->message);
            return;
        }
    }
    g_autofree char *command = recipe_describe(&app->recipe);
    g_autofree char *heading = g_strdup_printf("%s\nin %s", command, app->recipe.folder);
    struct overlay *picker = overlay_picker(app, "Run the tests?", start_chosen, NULL);
    picker_set_heading(picker, heading);
    picker_add(picker, "all", "build, and run every test", false);
    const Spectrum *spectrum = app_spectrum(app);
    if (analysis_count_runs(app->analysis, VERDICT_FAILED) > 0 && spectrum->runs.items[0].origin)
        picker_add(picker, "failing", "build, and run only those that failed", false);
}

bool testing_follow(struct app *app, GError **error) {
    struct testing *testing = app->testing;
    if (!testing)
        return true;
    if (!job_has_ended(testing->job)) {
        int64_t written = file_modified(testing->partial);
        if (written > testing->shown && !app->loading) {
            testing->shown = written;
            loading_start(app, testing->partial);
        }
        return true;
    }
    g_autoptr(GError) cause = NULL;
    g_autofree char *path = finish(app, &cause);
    if (path)
        loading_start(app, path);
    else if (!app->analysis)
        return error_pass(error, &cause);
    else if (error_is(cause, ERROR_CANCELLED))
        app_say(app, "The tests were stopped; r carries on with the rest.");
    else
        overlay_pager(app, "The tests did not run", cause->message);
    return true;
}

char *testing_describe(const struct app *app) {
    return app->testing ? progress_describe(job_progress(app->testing->job)) : NULL;
}

void testing_cancel(struct app *app) {
    if (app->testing)
        job_cancel(app->testing->job);
}

void testing_stop(struct app *app) {
    testing_cancel(app);
    if (app->testing)
        g_free(finish(app, NULL));
}

static bool is_debuggable(const struct app *app, uint32_t run, uint32_t line) {
    return run != NONE && analysis_evidence(app->analysis)->verdicts[run] == VERDICT_FAILED &&
           row_has(&app_spectrum(app)->runs.items[run].rows[LAYER_LINE], line);
}

void testing_debug(struct app *app, uint32_t preferred) {
    uint32_t line = app_cursor_line(app);
    uint32_t run = line != NONE && is_debuggable(app, preferred, line) ? preferred : NONE;
    for (uint32_t other = 0; line != NONE && run == NONE && other < app_spectrum(app)->runs.count;
         other++)
        run = is_debuggable(app, other, line) ? other : NONE;
    if (run == NONE) {
        app_say(app, "No failing test runs this line.");
        return;
    }
    g_autoptr(GError) error = NULL;
    g_auto(DebugCommand) command = {0};
    const char *path = spectrum_path(app_spectrum(app), app->file);
    // A compiled program has the lines that it was built from, whatever has been edited since.
    uint32_t number = g_str_has_suffix(path, ".py") ? app->line_number
                                                    : spectrum_line(app_spectrum(app), line)->line;
    if (!debugger_prepare(analysis_root(app->analysis), app_spectrum(app)->runs.items[run].name,
                          path, number, &command, &error) ||
        !terminal_run(command.arguments, command.folder, command.environment, &error)) {
        if (command.arguments)
            g_prefix_error(&error, "%s failed: ", command.arguments[0]);
        app_complain(app, error);
    }
}
