// Any other command: a test program, a script or a Makefile's target. Each measured program that
// it starts is a test, or as many as it prints results for.
#include "collect/build_folder.h"
#include "collect/native.h"
#include "collect/runner.h"

static char *find_makefile(const char *folder) {
    static const char *const names[] = {"GNUmakefile", "makefile", "Makefile"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (folder_has(folder, names[i]))
            return g_build_filename(folder, names[i], NULL);
    return NULL;
}

static GStrv detect(const char *folder) {
    static const char *const targets[] = {"check", "test", "tests"};
    g_autofree char *makefile = find_makefile(folder);
    g_autofree char *text = NULL;
    for (size_t i = 0; makefile && i < G_N_ELEMENTS(targets) &&
                       (text || g_file_get_contents(makefile, &text, NULL, NULL));
         i++) {
        g_autofree char *rule = g_strdup_printf("^([\\w-]+ +)*%s( +[\\w-]+)* *:(?!=)", targets[i]);
        if (g_regex_match_simple(rule, text, G_REGEX_MULTILINE | G_REGEX_RAW, 0))
            return g_strdupv((char **)WORDS("make", targets[i]));
    }
    return NULL;
}

bool make_build(const struct session *session, char *const *command, GError **error) {
    g_autofree char *folder = recipe_target_folder(session->recipe);
    g_autofree char *makefile = find_makefile(folder);
    if (session->recipe->build || !makefile ||
        !(file_mentions(makefile, "coverage") || file_mentions(makefile, "FLAGS") ||
          file_mentions(makefile, "cc ")))
        return true;
    g_autoptr(GError) cause = NULL;
    // The default target may run the tests too, and those are red.
    return session_do(session, folder, command, &cause) ||
           (!error_is(cause, ERROR_CANCELLED) && !output_has_compiler_error(cause->message)) ||
           error_pass(error, &cause);
}

// A program in a build folder without coverage gives way to its twin in ours.
static bool build_in_folder(struct session *session, const char *program, const char *users,
                            GError **error) {
    g_autofree char *built =
        (folder_has(users, CMAKE_MARKER) ? cmake_build : meson_build)(session, users, error);
    session->build = built ? g_build_filename(built, path_below(program, users), NULL) : NULL;
    return built != NULL;
}

static bool build(struct session *session, GError **error) {
    char *const *command = session->recipe->command;
    g_autofree char *program = g_canonicalize_filename(command[0], session->recipe->folder);
    bool is_own_program = strchr(command[0], '/') && path_below(program, session->root);
    g_autofree char *users =
        is_own_program ? build_folder_above(session, program, CMAKE_MARKER " " MESON_MARKER) : NULL;
    if (users)
        return build_in_folder(session, program, users, error);
    g_auto(GStrv) make = g_strdupv((char **)WORDS("make"));
    for (size_t i = 1; recipe_starts(session->recipe, "make gmake") && command[i]; i++)
        if (command[i][0] != '-' && strchr(command[i], '='))
            words_extend(&make, WORDS(command[i]));
    if (!make_build(session, make, error))
        return false;
    const char *target = is_own_program ? path_below(program, session->recipe->folder) : NULL;
    bool is_target = target && session_do(session, session->recipe->folder,
                                          WORDS("make", "--dry-run", "--", target), NULL);
    return !is_target || make_build(session, WORDS("make", "--", target), error);
}

static bool run(struct session *session, GError **error) {
    const Recipe *recipe = session->recipe;
    struct task task = {.name = command_text(recipe->command),
                        .kind = TASK_SUITE,
                        .arguments = g_strdupv(recipe->command),
                        .folder = g_strdup(recipe->folder),
                        .builds = recipe_starts(recipe, "make gmake ninja cmake")};
    if (recipe_starts(recipe, "make gmake"))
        words_add(&task.arguments, "--keep-going");
    else if (session->build)
        text_replace(&task.arguments[0], session->build);
    g_auto(task_vec) tasks = {0};
    VEC_PUSH(&tasks, task);
    return native_run(session, &tasks, 1, error);
}

const struct runner command_runner = {
    .detect = detect, .build = build, .run = run, .remedy = ADD_COVERAGE_FLAGS};
