#include "collect/recipe.h"

#include "collect/approved.h"
#include "collect/runner.h"

static const char KEY[] = "recipe";
static const char *const PATTERN_KEYS[CASE_PATTERN_COUNT] = {"start", "pass", "fail", "skip"};

static void recall_text(char **field, const cJSON *last, const char *key) {
    if (!*field)
        *field = g_strdup(json_text(last, key));
}

bool recipe_from_json(Recipe *recipe, const cJSON *last) {
    if (!json_text(last, "folder") || !g_file_test(json_text(last, "folder"), G_FILE_TEST_IS_DIR))
        return false;
    text_replace(&recipe->folder, json_text(last, "folder"));
    recall_text(&recipe->each, last, "each");
    recall_text(&recipe->build, last, "build");
    for (int i = 0; i < CASE_PATTERN_COUNT; i++)
        recall_text(&recipe->patterns[i], last, PATTERN_KEYS[i]);
    recipe->command = recipe->each ? NULL : json_words(json_member(last, "command"));
    recipe->jobs = recipe->jobs ? recipe->jobs : (uint32_t)json_number_or(last, "jobs", 0);
    recipe->timeout = recipe->timeout > 0 ? recipe->timeout : json_number_or(last, "timeout", 0);
    return recipe->each || recipe->command[0];
}

bool recipe_recall(Recipe *recipe, const char *root) {
    g_autoptr(cJSON) last = approved_read(root, KEY);
    return recipe_from_json(recipe, last);
}

bool recipe_complete(Recipe *recipe, const char *root, bool anew, GError **error) {
    if (recipe->command || recipe->each || (!anew && recipe_recall(recipe, root)))
        return true;
    g_strfreev(recipe->command);
    recipe->command = runner_detect(recipe->folder);
    if (!recipe->command && (recipe->command = runner_detect(root)))
        text_replace(&recipe->folder, root);
    return recipe->command ||
           fail(error,
                "%s: found no CMake, Meson, Make, pytest, Maven or Go tests here.\n"
                "Name the command, as in `hotline run -- ./run-tests`, or list a command for each "
                "test in a file for --each.",
                recipe->folder);
}

cJSON *recipe_to_json(const Recipe *recipe) {
    cJSON *kept = cJSON_CreateObject();
    cJSON_AddStringToObject(kept, "folder", recipe->folder);
    json_add_words(kept, "command", recipe->command);
    cJSON_AddStringToObject(kept, "each", recipe->each);
    cJSON_AddStringToObject(kept, "build", recipe->build);
    for (int i = 0; i < CASE_PATTERN_COUNT; i++)
        cJSON_AddStringToObject(kept, PATTERN_KEYS[i], recipe->patterns[i]);
    cJSON_AddNumberToObject(kept, "jobs", recipe->jobs);
    cJSON_AddNumberToObject(kept, "timeout", recipe->timeout);
    return kept;
}

void recipe_approve(const Recipe *recipe, const char *root) {
    g_autoptr(cJSON) kept = recipe_to_json(recipe);
    approved_write(root, KEY, kept);
}

char *recipe_describe(const Recipe *recipe) {
    g_autofree char *tests = recipe->each ? g_strconcat("each line of ", recipe->each, NULL)
                                          : command_text(recipe->command);
    return recipe->build ? g_strconcat(recipe->build, " && ", tests, NULL)
                         : g_steal_pointer(&tests);
}

Recipe recipe_copy(const Recipe *recipe) {
    Recipe copy = {.folder = g_strdup(recipe->folder),
                   .command = g_strdupv(recipe->command),
                   .each = g_strdup(recipe->each),
                   .build = g_strdup(recipe->build),
                   .jobs = recipe->jobs,
                   .timeout = recipe->timeout};
    for (int i = 0; i < CASE_PATTERN_COUNT; i++)
        copy.patterns[i] = g_strdup(recipe->patterns[i]);
    return copy;
}

void recipe_clear(Recipe *recipe) {
    g_free(recipe->folder);
    g_strfreev(recipe->command);
    g_free(recipe->each);
    g_free(recipe->build);
    for (int i = 0; i < CASE_PATTERN_COUNT; i++)
        g_free(recipe->patterns[i]);
    *recipe = (Recipe){0};
}
