// Meson describes its tests, and we run them.
#include "base/json.h"
#include "base/parallel.h"
#include "base/tail.h"
#include "collect/build_folder.h"
#include "collect/native.h"
#include "collect/runner.h"

enum {
    STATUS_SKIPPED = 77
};

static cJSON *read_info(const char *build, const char *name) {
    g_autofree char *path = g_build_filename(build, MESON_MARKER, name, NULL);
    return json_read(path);
}

// Compilers are chosen by the environment, so they go before the command.
static void copy_compilers(const char *users, GStrv *command) {
    static const char *const variables[][2] = {{"c", "CC"}, {"cpp", "CXX"}};
    g_autoptr(cJSON) compilers = read_info(users, "intro-compilers.json");
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        g_auto(GStrv) words = json_words(
            json_member(json_member(json_member(compilers, "host"), variables[i][0]), "exelist"));
        g_autofree char *compiler = command_text(words);
        if (*compiler)
            words_add(command, "%s=%s", variables[i][1], compiler);
    }
}

static void copy_options(const char *users, GStrv *command) {
    g_autofree char *path = g_build_filename(users, "meson-private", "cmd_line.txt", NULL);
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL);
    g_auto(GStrv) keys = g_key_file_get_keys(file, "options", NULL, NULL);
    for (char **key = keys; key && *key; key++) {
        g_autofree char *value = g_key_file_get_value(file, "options", *key, NULL);
        if (!text_is_one_of(*key, "buildtype optimization debug b_coverage b_lto werror"))
            words_add(command, "-D%s=%s", *key, value);
    }
}

static char *configure(const struct session *session, const char *users, GError **error) {
    g_autofree char *own = build_folder_own_path(session);
    g_autoptr(cJSON) info = users ? read_info(users, "meson-info.json") : NULL;
    const char *source = json_text(json_member(info, "directories"), "source");
    g_auto(GStrv) command = g_strdupv((char **)WORDS("env"));
    if (users)
        copy_compilers(users, &command);
    words_extend(&command, WORDS("meson", "setup", own, source ? source : session->recipe->folder,
                                 "-Dbuildtype=debug", "-Db_coverage=true", "-Db_lto=false",
                                 "-Dwerror=false"));
    if (users)
        copy_options(users, &command);
    return build_folder_own(session, command, error);
}

char *meson_build(const struct session *session, const char *users, GError **error) {
    bool is_users = users && build_folder_has_coverage(users);
    g_autofree char *folder = is_users ? g_strdup(users) : configure(session, users, error);
    g_autofree char *rules = folder ? g_build_filename(folder, "build.ninja", NULL) : NULL;
    const char *tests =
        rules && file_mentions(rules, "meson-test-prereq") ? "meson-test-prereq" : NULL;
    bool is_built = folder && ((is_users && session->recipe->build) ||
                               session_do(session, folder, WORDS("ninja", "all", tests), error));
    return is_built ? g_steal_pointer(&folder) : NULL;
}

static GStrv detect(const char *folder) {
    g_autofree char *other = build_folder_near(folder, MESON_MARKER " config.status");
    return (other ? folder_has(other, MESON_MARKER) : folder_has(folder, "meson.build"))
               ? g_strdupv((char **)WORDS("meson", "test"))
               : NULL;
}

static bool claims(const Recipe *recipe) {
    g_autofree char *folder = recipe_target_folder(recipe);
    return (recipe_starts(recipe, "meson") && words_have(recipe->command, "test")) ||
           (recipe_starts(recipe, "ninja") && folder_has(folder, MESON_MARKER));
}

static bool build(struct session *session, GError **error) {
    g_autofree char *start = recipe_target_folder(session->recipe);
    g_autofree char *users = build_folder_near(start, MESON_MARKER);
    return (session->build = meson_build(session, users, error)) != NULL;
}

// Meson's description leaves out which tests should fail, and knows nothing of the user's filters.
// A dry run, with `true` in the place of each test, shows both. Returns results by name and
// command.
static GHashTable *dry_run(const struct session *session, GError **error) {
    g_auto(GStrv) command = NULL;
    words_extend(&command, recipe_starts(session->recipe, "meson") ? session->recipe->command
                                                                   : WORDS("meson", "test"));
    g_autofree char *base = g_build_filename(session->scratch, "dry", NULL);
    g_autofree char *path = g_strconcat(base, "-true.json", NULL);
    words_extend(&command, WORDS("-C", session->build, "--no-rebuild", "--wrapper", "true",
                                 "--logbase", base));
    if (words_option(command, NULL, "--maxfail"))
        words_add(&command, "--maxfail=0");
    g_auto(Tail) log = {.path = g_strdup(path)};
    g_autoptr(GError) cause = NULL;
    if (!session_do(session, session->recipe->folder, command, &cause) &&
        !g_file_test(path, G_FILE_TEST_EXISTS)) {
        error_pass(error, &cause);
        return NULL;
    }
    GHashTable *results = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (const char *line; (line = tail_line(&log));) {
        g_autoptr(cJSON) entry = cJSON_Parse(line);
        g_auto(GStrv) words = json_words(json_member(entry, "command"));
        const char *name = json_text(entry, "name");
        if (name && words[0] && words[1])
            g_hash_table_insert(
                results,
                g_strconcat(strstr(name, " / ") ? strstr(name, " / ") + strlen(" / ") : name, "\n",
                            words[1], NULL),
                g_strdup(json_text(entry, "result")));
    }
    return results;
}

static void add_test(const struct session *session, const cJSON *test, GHashTable *results,
                     task_vec *tasks) {
    g_auto(GStrv) arguments = json_words(json_member(test, "cmd"));
    g_autofree char *key = g_strconcat(json_text(test, "name"), "\n", arguments[0], NULL);
    const char *result = g_hash_table_lookup(results, key);
    if (!result)
        return;
    bool should_fail = strcmp(result, "UNEXPECTEDPASS") == 0;
    struct task task = {.name = g_strdup(json_text(test, "name")),
                        .kind = should_fail ? TASK_TEST : TASK_PROGRAM,
                        .arguments = g_steal_pointer(&arguments),
                        .folder = g_strdup(json_text(test, "workdir") ? json_text(test, "workdir")
                                                                      : session->build),
                        .timeout = json_number_or(test, "timeout", 0),
                        .should_fail = should_fail,
                        .may_crash = should_fail,
                        .skip_status = STATUS_SKIPPED,
                        .is_serial = cJSON_IsFalse(json_member(test, "is_parallel"))};
    // A script that speaks TAP need not fail by its status.
    if (g_strcmp0(json_text(test, "protocol"), "tap") == 0)
        words_add(&task.fail_expressions, "(?mi)^not ok(?![^\n]*# *(todo|skip))");
    const cJSON *variable = NULL;
    cJSON_ArrayForEach(variable, json_member(test, "env")) {
        const char *ours =
            g_str_has_suffix(variable->string, "PATH") ? g_getenv(variable->string) : NULL;
        if (cJSON_IsString(variable))
            words_add(&task.environment, "%s=%s%s%s", variable->string, variable->valuestring,
                      ours ? ":" : "", ours ? ours : "");
    }
    VEC_PUSH(tasks, task);
}

static bool run(struct session *session, GError **error) {
    g_autoptr(GHashTable) results = dry_run(session, error);
    if (!results)
        return false;
    g_autoptr(cJSON) tests = read_info(session->build, "intro-tests.json");
    g_auto(task_vec) tasks = {0};
    const cJSON *test = NULL;
    cJSON_ArrayForEach(test, tests)
        add_test(session, test, results, &tasks);
    const char *own = words_option(session->recipe->command, "-j", "--num-processes");
    return native_run(
        session, &tasks,
        jobs_named(own ? own : g_getenv("MESON_TESTTHREADS"), (uint32_t)parallel_width()), error);
}

const struct runner meson_runner = {
    .detect = detect,
    .claims = claims,
    .build = build,
    .run = run,
    .remedy = "Check that they run programs that Meson builds from C or C++."};
