#include "ui/methods.h"

#include "base/text.h"

void methods_use(struct app *app, struct method method) {
    analysis_retry(app->analysis);
    app->method = method;
    app->owes_summary = method.augmenter != NO_AUGMENTER;
}

static void use_ranker(struct app *app, size_t choice, void *context) {
    struct method method = method_of(&RANKERS[choice]);
    methods_use(app, method_augmented(&method, app->method.augmenter));
}

void methods_pick_ranker(struct app *app) {
    struct overlay *picker = overlay_picker(app, "Rank by", use_ranker, NULL);
    for (const struct ranker *ranker = RANKERS; ranker->name; ranker++)
        picker_add(picker, ranker->name, ranker->summary, ranker == app->method.ranker);
}

static void use_augmenter(struct app *app, size_t choice, void *context) {
    const char *obstacle = augmenter_obstacle(analysis_evidence(app->analysis));
    if (obstacle && &AUGMENTERS[choice] != NO_AUGMENTER)
        app_say(app, "%s", obstacle);
    else
        methods_use(app, method_augmented(&app->method, &AUGMENTERS[choice]));
}

void methods_pick_augmenter(struct app *app) {
    struct overlay *picker = overlay_picker(app, "Balance the tests by", use_augmenter, NULL);
    for (const struct augmenter *augmenter = AUGMENTERS; augmenter->name; augmenter++)
        picker_add(picker, augmenter->name, augmenter->summary, augmenter == app->method.augmenter);
}

void methods_toggle_gan(struct app *app) {
    use_augmenter(app, app->method.augmenter == GAN_AUGMENTER ? 0 : GAN_AUGMENTER - AUGMENTERS,
                  NULL);
}

const Ranking *methods_baseline(const struct app *app, enum level level) {
    struct method plain = method_augmented(&app->method, NO_AUGMENTER);
    if (analysis_method_in_use(app->analysis, &app->method).augmenter == NO_AUGMENTER ||
        analysis_method_in_use(app->analysis, &plain).ranker != plain.ranker)
        return NULL;
    return analysis_ranking(app->analysis, &plain, level);
}

static void say_what_moved(struct app *app, const Ranking *before) {
    const Ranking *after = app_ranking(app);
    const Evidence *real = analysis_evidence(app->analysis);
    size_t moved = 0;
    for (const struct entry *entry = after->entries; entry < after->entries + after->count; entry++)
        moved += real->ef[entry->element] > 0 &&
                 entry->rank_best != ranking_entry_of(before, entry->element)->rank_best;
    g_autofree char *done =
        augmentation_describe(real, analysis_augmented(app->analysis, &app->method));
    g_autofree char *count = moved ? g_strdup_printf("%zu", moved) : g_strdup("No");
    app_say(app, "%s %s %s%s moved.%s", done, count, LEVEL_NAMES[after->level],
            moved > 1 ? "s" : "",
            app->method.augmenter == GAN_AUGMENTER ? " 6 shows the GAN." : "");
}

void methods_follow(struct app *app) {
    if (!app->analysis)
        return;
    if (analysis_collect(app->analysis))
        app_follow_ranking(app, !app->holds_selection);
    const Ranking *before = app->owes_summary ? methods_baseline(app, app->level) : NULL;
    if (before) {
        app->owes_summary = false;
        say_what_moved(app, before);
    }
}

void methods_cancel(struct app *app) {
    if (!analysis_progress(app->analysis, NULL))
        return;
    analysis_cancel(app->analysis);
    app->method = analysis_method_in_use(app->analysis, &app->method);
    app->owes_summary = false;
}
