// Builds a CMake project with coverage.
#include "base/parallel.h"
#include "base/stream.h"
#include "collect/build_folder.h"
#include "spectrum/store.h"

// The last flags win, and only a launcher can put ours after the project's.
static const char LAUNCHER[] =
    "exec \"$@\" -O0 -g --coverage -fno-lto -U_FORTIFY_SOURCE -Wno-error\n";

// A line of the cache is "NAME:TYPE=value".
static void copy_setting(const char *line, const char *users, GStrv *command) {
    const char *type = strchr(line, ':');
    const char *value = type ? strchr(type, '=') : NULL;
    if (!value++ || !g_ascii_isalpha(*line))
        return;
    if (g_str_has_prefix(line, "CMAKE_HOME_DIRECTORY:"))
        words_extend(command, WORDS("-S", value));
    else if (g_str_has_prefix(line, "CMAKE_GENERATOR:"))
        words_extend(command, WORDS("-G", value));
    else if (!g_str_has_prefix(type, ":INTERNAL=") && !g_str_has_prefix(type, ":STATIC=") &&
             !strstr(value, users) && !g_str_has_suffix(value, "NOTFOUND"))
        words_add(command, "-D%s", line);
}

static bool copy_settings(const char *users, GStrv *command, GError **error) {
    g_autofree char *path = g_build_filename(users, CMAKE_MARKER, NULL);
    g_autoptr(Stream) cache = stream_open(path, NULL, error);
    for (const char *line; cache && (line = stream_line(cache, NULL));)
        copy_setting(line, users, command);
    return cache && stream_check(cache, error);
}

static void add_link_flag(GStrv *command, const char *variable) {
    g_autofree char *start = g_strconcat("-D", variable, ":STRING=", NULL);
    const char *flags = g_getenv("LDFLAGS");
    for (char **word = *command; *word; word++)
        flags = g_str_has_prefix(*word, start) ? *word + strlen(start) : flags;
    words_add(command, "%s%s --coverage", start, flags ? flags : "");
}

static char *configure(const struct session *session, const char *users, GError **error) {
    g_autofree char *own = build_folder_own_path(session);
    g_autofree char *launcher = store_path(session->root, "with-coverage");
    g_auto(GStrv) command = g_strdupv((char **)WORDS("cmake", "--no-warn-unused-cli", "-B", own));
    if (!file_put(launcher, LAUNCHER, strlen(LAUNCHER), 0666, error) ||
        (users && !copy_settings(users, &command, error)))
        return NULL;
    if (!users)
        words_extend(&command, WORDS("-S", session->recipe->folder));
    words_add(&command, "-DCMAKE_C_COMPILER_LAUNCHER=sh;%s", launcher);
    words_add(&command, "-DCMAKE_CXX_COMPILER_LAUNCHER=sh;%s", launcher);
    add_link_flag(&command, "CMAKE_EXE_LINKER_FLAGS");
    add_link_flag(&command, "CMAKE_SHARED_LINKER_FLAGS");
    add_link_flag(&command, "CMAKE_MODULE_LINKER_FLAGS");
    return build_folder_own(session, command, error);
}

char *cmake_build(const struct session *session, const char *users, GError **error) {
    bool is_users = users && build_folder_has_coverage(users);
    g_autofree char *folder = is_users ? g_strdup(users) : configure(session, users, error);
    g_autofree char *jobs = g_strdup_printf("%zu", parallel_width());
    bool is_built =
        folder &&
        ((is_users && session->recipe->build) ||
         session_do(session, folder, WORDS("cmake", "--build", ".", "--parallel", jobs), error));
    return is_built ? g_steal_pointer(&folder) : NULL;
}
