// A file with a shell command on each line. Each is a test, and its exit status is the verdict.
#include "base/stream.h"
#include "collect/build_folder.h"
#include "collect/native.h"
#include "collect/runner.h"

static bool claims(const Recipe *recipe) {
    return recipe->each != NULL;
}

static bool build(struct session *session, GError **error) {
    g_autofree char *users =
        session->recipe->build
            ? NULL
            : build_folder_near(session->recipe->folder, CMAKE_MARKER " " MESON_MARKER);
    if (!users || !build_folder_has_coverage(users))
        return make_build(session, WORDS("make"), error);
    session->build =
        (folder_has(users, CMAKE_MARKER) ? cmake_build : meson_build)(session, users, error);
    return session->build != NULL;
}

static bool run(struct session *session, GError **error) {
    const char *name = session->recipe->each;
    g_autofree char *path = strcmp(name, "-") == 0
                                ? g_strdup(name)
                                : g_canonicalize_filename(name, session->recipe->folder);
    g_autoptr(Stream) stream = stream_open(path, NULL, error);
    g_auto(task_vec) tasks = {0};
    for (char *line; stream && (line = stream_line(stream, NULL));)
        if (*g_strstrip(line) && *line != '#')
            VEC_PUSH(&tasks, (struct task){.name = g_strdup(line),
                                           .arguments = g_strdupv((char **)WORDS("sh", "-c", line)),
                                           .folder = g_strdup(session->recipe->folder)});
    if (!stream || !stream_check(stream, error))
        return false;
    if (tasks.count == 0)
        return fail(error, "%s: has no commands. Write one for each test, a line each.", name);
    return native_run(session, &tasks, 1, error);
}

const struct runner each_runner = {
    .claims = claims,
    .build = build,
    .run = run,
    .remedy = "Have each command write lcov, Cobertura or a Go profile to $" COVERAGE_VARIABLE
              ". In C or C++: " ADD_COVERAGE_FLAGS};
