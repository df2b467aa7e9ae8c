// The janitor is this program under another name. It reads notes from a socket, which closes
// however its owner ends. A child holds the socket until it has its marked environment, so none is
// missed.
#include "base/janitor.h"

#include "base/files.h"
#include "base/words.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static const char NAME[] = "hotline-janitor";

enum {
    PAUSE_MICROSECONDS = 20 * 1000,
    QUIET_ROUNDS = 3,
    MOST_ROUNDS = 200,
};

// A note is one of these, and a path if it needs one.
enum note {
    NOTE_ADOPT = '+',
    NOTE_RELEASE = '-',
    NOTE_EXPECT = '(',
    NOTE_FORGET = ')',
};

static struct {
    bool is_installed;
    GOnce once;
    int socket;
    char mark[64];
} janitor = {.once = G_ONCE_INIT};

// Children have sessions of their own, so a whole group is ours even where the mark was dropped.
static bool end_marked(const char *mark) {
    bool found = false;
    g_autoptr(GDir) processes = g_dir_open("/proc", 0, NULL);
    for (const char *name; processes && (name = g_dir_read_name(processes));) {
        pid_t id = (pid_t)g_ascii_strtoll(name, NULL, 10);
        g_autofree char *path = g_build_filename("/proc", name, "environ", NULL);
        g_autofree char *environment = NULL;
        size_t length = 0;
        if (id <= 0 || !g_file_get_contents(path, &environment, &length, NULL) ||
            !memmem(environment, length, mark, strlen(mark)))
            continue;
        pid_t group = getpgid(id);
        found |= kill(group > 1 ? -group : id, SIGKILL) == 0;
    }
    return found;
}

static void keep_watch(const char *mark) {
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    long children = 0;
    char note[PATH_MAX + 2];
    for (ssize_t got; (got = read(STDIN_FILENO, note, sizeof note - 1)) > 0;) {
        note[got] = '\0';
        children += (*note == NOTE_EXPECT) - (*note == NOTE_FORGET);
        if (*note == NOTE_ADOPT)
            g_hash_table_add(paths, g_strdup(note + 1));
        else if (*note == NOTE_RELEASE)
            g_hash_table_remove(paths, note + 1);
    }
    for (int round = 0, quiet = 0; children > 0 && quiet < QUIET_ROUNDS && round < MOST_ROUNDS;
         round++) {
        quiet = end_marked(mark) ? 0 : quiet + 1;
        g_usleep(PAUSE_MICROSECONDS);
    }
    g_autofree const char **left = (const char **)g_hash_table_get_keys_as_array(paths, NULL);
    for (const char **path = left; *path; path++)
        files_remove(*path);
}

void janitor_install(char *const *arguments) {
    janitor.is_installed = true;
    if (!arguments[0] || !arguments[1] || strcmp(arguments[0], NAME) != 0)
        return;
    keep_watch(arguments[1]);
    _exit(EXIT_SUCCESS);
}

// It gets no environment, lest the janitor of a Hotline that runs this one end it too soon.
static void *start(void *unused) {
    int ends[2] = {-1, -1};
    g_snprintf(janitor.mark, sizeof janitor.mark, "HOTLINE_OWNER_%08X%08X", g_random_int(),
               g_random_int());
    if (janitor.is_installed && socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0) {
        posix_spawn_file_actions_t actions;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
        posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
        posix_spawnattr_t attributes;
        posix_spawnattr_init(&attributes);
        posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
        g_autofree char *libraries =
            g_strconcat("LD_LIBRARY_PATH=", g_getenv("LD_LIBRARY_PATH"), NULL);
        posix_spawn(NULL, "/proc/self/exe", &actions, &attributes, WORDS(NAME, janitor.mark),
                    WORDS(libraries));
        posix_spawnattr_destroy(&attributes);
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
    }
    janitor.socket = ends[0];
    return NULL;
}

static void tell(enum note note, const char *path) {
    g_once(&janitor.once, start, NULL);
    g_autofree char *absolute = path ? g_canonicalize_filename(path, NULL) : g_strdup("");
    g_autofree char *text = g_strdup_printf("%c%s", note, absolute);
    while (strlen(absolute) < PATH_MAX &&
           send(janitor.socket, text, strlen(text), MSG_NOSIGNAL) < 0 && errno == EINTR)
        continue;
}

void janitor_adopt(const char *path) {
    tell(NOTE_ADOPT, path);
}

void janitor_release(const char *path) {
    tell(NOTE_RELEASE, path);
}

void janitor_expect_child(GStrv *environment) {
    tell(NOTE_EXPECT, NULL);
    environment_set(environment, janitor.mark, "1");
}

void janitor_forget_child(void) {
    tell(NOTE_FORGET, NULL);
}

// The janitor hears of it before it is there.
char *scratch_new(GError **error) {
    g_autofree char *folder =
        g_strdup_printf("%s/hotline-%08x%08x", g_get_tmp_dir(), g_random_int(), g_random_int());
    janitor_adopt(folder);
    if (mkdir(folder, 0700) == 0)
        return g_steal_pointer(&folder);
    fail(error, "%s: cannot create the folder: %s. Set TMPDIR to one that has room.", folder,
         g_strerror(errno));
    janitor_release(folder);
    return NULL;
}

void scratch_remove(const char *folder) {
    if (!folder)
        return;
    files_remove(folder);
    // Short of memory, the removal itself may fail.
    if (access(folder, F_OK) != 0)
        janitor_release(folder);
}
