#include "base/files.h"
#include "base/text.h"
#include "base/words.h"
#include "repo/repo.h"
#include "src/command.h"
#include "src/console.h"
#include "ui/ui.h"

static bool read_shard(const char *text, struct collection *collection, GError **error) {
    const char *rest = text;
    return !text ||
           (text_read_uint(&rest, &collection->shard) && *rest++ == '/' &&
            text_read_uint(&rest, &collection->shard_count) && !*rest && collection->shard >= 1 &&
            collection->shard <= collection->shard_count) ||
           fail_as(error, ERROR_USAGE,
                   "--shard takes a number from 1 and their count, such as 2/4, not \"%s\"", text);
}

static bool read_recipe(const struct options *options, Recipe *recipe, GError **error) {
    // GLib leaves the "--" in when options follow it.
    char **command = options->arguments && strcmp(options->arguments[0], "--") == 0
                         ? options->arguments + 1
                         : options->arguments;
    *recipe = (Recipe){.folder = path_real("."),
                       .command = command && *command ? g_strdupv(command) : NULL,
                       .each = g_strdup(options->each),
                       .build = g_strdup(options->build)};
    for (int i = 0; i < CASE_PATTERN_COUNT; i++)
        recipe->patterns[i] = g_strdup(options->patterns[i]);
    if (recipe->command && recipe->each)
        return fail_as(error, ERROR_USAGE, "give either --each or a command, not both");
    if (recipe->patterns[CASE_START] && !recipe->patterns[CASE_PASS] &&
        !recipe->patterns[CASE_FAIL])
        return fail_as(error, ERROR_USAGE, "--start needs --pass and --fail");
    return option_number("-j", options->jobs, 1, &recipe->jobs, error) &&
           option_seconds("--timeout", options->timeout, &recipe->timeout, error);
}

static void *collect(void *collection, struct progress *progress, GError **error) {
    return collection_run(collection, progress, error);
}

static bool collect_and_report(const struct options *options, const struct collection *collection,
                               GError **error) {
    g_autofree char *command = recipe_describe(&collection->recipe);
    console_say("running ", command);
    g_autofree char *path = console_follow_to_the_end(collect, (void *)collection, error);
    if (!path)
        return false;
    if (collection->shard_count > 1) {
        console_say("wrote ", path);
        return true;
    }
    struct options ranking = *options;
    ranking.arguments = (char *[]){path, NULL};
    return rank_command.run(&ranking, error);
}

static bool run_run(const struct options *options, GError **error) {
    g_autofree char *root = repo_find_root(".");
    struct collection collection = {
        .root = root, .only_failed = options->failed, .anew = options->anew};
    bool ok = read_recipe(options, &collection.recipe, error) &&
              read_shard(options->shard, &collection, error) &&
              rank_check_options(options, error) &&
              recipe_complete(&collection.recipe, root, options->anew, error);
    if (ok && collection.shard_count <= 1 && g_strcmp0(options->each, "-") != 0 &&
        view_is_wanted(options))
        ok = view_open(options, &collection, error);
    else if (ok)
        ok = collect_and_report(options, &collection, error);
    recipe_clear(&collection.recipe);
    return ok;
}

const struct command run_command = {
    .name = "run",
    .usage = "[-j N] [--build COMMAND] [--each FILE] [-- COMMAND...]",
    .summary = "Build, run the tests, record each one's coverage, and show the result.",
    .options =
        INPUT_OPTIONS VIEW_OPTIONS "jobs build timeout shard each failed anew start pass fail skip",
    .run = run_run,
};
