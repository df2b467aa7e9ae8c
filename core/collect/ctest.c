// CTest lists its tests, with their properties, and we run them.
#include "base/json.h"

#include "collect/build_folder.h"
#include "collect/native.h"
#include "collect/runner.h"

#include <stddef.h>

static const struct {
    const char *property;
    size_t offset;
} LISTS[] = {
    {"DEPENDS", offsetof(struct task, after)},
    {"RESOURCE_LOCK", offsetof(struct task, locks)},
    {"FIXTURES_REQUIRED", offsetof(struct task, fixtures_needed)},
    {"FIXTURES_SETUP", offsetof(struct task, fixtures_set_up)},
    {"FIXTURES_CLEANUP", offsetof(struct task, fixtures_cleaned_up)},
    {"PASS_REGULAR_EXPRESSION", offsetof(struct task, pass_expressions)},
    {"FAIL_REGULAR_EXPRESSION", offsetof(struct task, fail_expressions)},
    {"SKIP_REGULAR_EXPRESSION", offsetof(struct task, skip_expressions)},
    {"ENVIRONMENT", offsetof(struct task, environment)},
};

static GStrv detect(const char *folder) {
    // A project that has several build systems is tested with the one that the user has set up.
    g_autofree char *build = build_folder_near(folder, CMAKE_MARKER);
    g_autofree char *other =
        build ? NULL : build_folder_near(folder, MESON_MARKER " config.status");
    return build || (!other && folder_has(folder, "CMakeLists.txt"))
               ? g_strdupv((char **)WORDS("ctest"))
               : NULL;
}

static bool claims(const Recipe *recipe) {
    return recipe_starts(recipe, "ctest") || (recipe_starts(recipe, "make ninja") &&
                                              folder_has(recipe->folder, "CTestTestfile.cmake"));
}

static bool build(struct session *session, GError **error) {
    const char *named = words_option(session->recipe->command, NULL, "--test-dir");
    g_autofree char *start = g_canonicalize_filename(named ? named : ".", session->recipe->folder);
    g_autofree char *users = build_folder_above(session, start, CMAKE_MARKER);
    if (!users && named)
        return fail(error,
                    "%s: is not a CMake build folder. Configure it first, or leave --test-dir out.",
                    start);
    const char *inner = users ? path_below(start, users) : NULL;
    users = users ? users : build_folder_near(start, CMAKE_MARKER);
    g_autofree char *built = cmake_build(session, users, error);
    session->build = built ? g_build_filename(built, inner, NULL) : NULL;
    return built != NULL;
}

static void read_property(struct task *task, const char *name, const cJSON *value) {
    g_auto(GStrv) words = json_words(value);
    for (size_t i = 0; i < G_N_ELEMENTS(LISTS); i++)
        if (strcmp(name, LISTS[i].property) == 0)
            words_extend((GStrv *)((char *)task + LISTS[i].offset), words);
    if (strcmp(name, "WORKING_DIRECTORY") == 0)
        text_replace(&task->folder, words[0]);
    else if (strcmp(name, "TIMEOUT") == 0)
        task->timeout = value->valuedouble;
    else if (strcmp(name, "SKIP_RETURN_CODE") == 0)
        task->skip_status = value->valueint;
    task->should_fail |= strcmp(name, "WILL_FAIL") == 0 && cJSON_IsTrue(value);
    task->is_disabled |= strcmp(name, "DISABLED") == 0 && cJSON_IsTrue(value);
    task->is_serial |= strcmp(name, "RUN_SERIAL") == 0 && cJSON_IsTrue(value);
    // We cannot hand out resources such as GPUs, but can keep their users apart.
    if (strcmp(name, "RESOURCE_GROUPS") == 0)
        words_add(&task->locks, "resource groups");
    if (strcmp(name, "ENVIRONMENT_MODIFICATION") == 0 && task->arguments) {
        g_auto(GStrv) command = g_steal_pointer(&task->arguments);
        words_extend(&task->arguments, WORDS("cmake", "-E", "env"));
        for (char **change = words; *change; change++)
            words_extend(&task->arguments, WORDS("--modify", *change));
        words_extend(&task->arguments, command);
    }
}

static struct task read_test(const cJSON *test, const char *folder) {
    const cJSON *command = json_member(test, "command");
    struct task task = {.name = g_strdup(json_text(test, "name")),
                        .folder = g_strdup(folder),
                        .arguments = cJSON_GetArraySize(command) ? json_words(command) : NULL};
    const cJSON *property = NULL;
    cJSON_ArrayForEach(property, json_member(test, "properties"))
        if (json_text(property, "name") && json_member(property, "value"))
            read_property(&task, json_text(property, "name"), json_member(property, "value"));
    bool is_judged_whole = task.should_fail || task.pass_expressions || task.fail_expressions;
    task.kind = is_judged_whole ? TASK_TEST : TASK_PROGRAM;
    return task;
}

static bool run(struct session *session, GError **error) {
    g_auto(GStrv) command = NULL;
    words_extend(&command, recipe_starts(session->recipe, "ctest") ? session->recipe->command
                                                                   : WORDS("ctest"));
    words_extend(&command, WORDS("--show-only=json-v1", "--test-dir", session->build));
    g_autofree char *text = session_ask(session, session->recipe->folder, command, error);
    if (!text)
        return false;
    g_autoptr(cJSON) listing = cJSON_Parse(strchrnul(text, '{'));
    g_auto(task_vec) tasks = {0};
    const char *limit = words_option(command, NULL, "--timeout");
    const cJSON *test = NULL;
    cJSON_ArrayForEach(test, json_member(listing, "tests")) {
        VEC_PUSH(&tasks, read_test(test, session->build));
        if (limit && VEC_LAST(&tasks)->timeout <= 0)
            VEC_LAST(&tasks)->timeout = g_ascii_strtod(limit, NULL);
    }
    if (tasks.count == 0)
        return fail(error,
                    "%s: CTest finds no tests. If an option turns them on, configure a build "
                    "folder with it, and Hotline copies its options.",
                    session->build);
    const char *jobs = words_option(command, "-j", "--parallel");
    return native_run(session, &tasks,
                      jobs_named(jobs ? jobs : g_getenv("CTEST_PARALLEL_LEVEL"), 1), error);
}

const struct runner ctest_runner = {
    .detect = detect,
    .claims = claims,
    .build = build,
    .run = run,
    .remedy = "Check that they run programs that CMake builds from C or C++."};
