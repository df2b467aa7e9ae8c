// The sandbox starts empty. It gets the system and the toolchain, read-only, and none of the places
// where sockets, secrets and other projects are: /run, /var, /tmp and the home folder.
#include "probe/confinement.h"

#include "base/files.h"
#include "base/janitor.h"
#include "base/process.h"
#include "base/text.h"
#include "base/words.h"
#include "collect/build_folder.h"
#include "spectrum/store.h"

#include <sys/stat.h>
#include <unistd.h>

#define INSIDE "/.hotline"

static const char *const SYSTEM[] = {"/usr",
                                     "/bin",
                                     "/sbin",
                                     "/lib",
                                     "/lib32",
                                     "/lib64",
                                     "/etc/alternatives",
                                     "/etc/ld.so.cache",
                                     "/etc/ld.so.conf",
                                     "/etc/ld.so.conf.d",
                                     "/etc/passwd",
                                     "/etc/group",
                                     "/etc/localtime",
                                     "/etc/timezone",
                                     "/etc/os-release",
                                     "/etc/hosts",
                                     "/etc/nsswitch.conf",
                                     "/nix/store"};

// Large, and not changed by a build, so they are shown rather than copied.
static const char SHARED_FOLDERS[] = ".git .venv venv env .tox node_modules";

static const char KEPT_VARIABLES[] = "PATH LANG LANGUAGE TZ TERM USER LOGNAME CC CXX CFLAGS "
                                     "CXXFLAGS CPPFLAGS LDFLAGS CPATH LIBRARY_PATH "
                                     "LD_LIBRARY_PATH PKG_CONFIG_PATH CMAKE_PREFIX_PATH "
                                     "VIRTUAL_ENV CONDA_PREFIX PYENV_ROOT PYENV_VERSION G_SLICE";

static char *in_scratch(const Confinement *confinement, const char *name) {
    return g_build_filename(confinement->scratch, name, NULL);
}

char *confinement_findings_path(const Confinement *confinement) {
    return in_scratch(confinement, "exchange/findings");
}

static bool is_shared(const char *root, const char *name) {
    g_autofree char *path = g_build_filename(root, name, NULL);
    return text_is_one_of(name, SHARED_FOLDERS) && !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
           (!strstr(name, "env") || folder_has(path, "pyvenv.cfg"));
}

static bool copy_project(const char *root, const char *copy, struct progress *progress,
                         GError **error) {
    g_auto(GStrv) command = g_strdupv(
        (char **)WORDS("cp", "-a", "--no-preserve=ownership", "--reflink=auto", "-t", copy, "--"));
    g_autoptr(GDir) listing = g_dir_open(root, 0, error);
    for (const char *name; listing && (name = g_dir_read_name(listing));)
        if (!is_shared(root, name))
            words_extend(&command, WORDS(name));
    g_autofree char *output =
        listing && folder_create(copy, error)
            ? process_output(
                  &(struct process){.arguments = command, .folder = root, .progress = progress},
                  error)
            : NULL;
    return output != NULL;
}

static void show(GStrv *command, const char *path) {
    g_autofree char *target = g_file_read_link(path, NULL);
    bool is_top_link = target && !strchr(path + 1, '/');
    words_extend(command, is_top_link ? WORDS("--symlink", target, path)
                                      : WORDS("--ro-bind-try", path, path));
}

// A prefix such as ~/.local holds more than tools, so only its parts that tools use are shown.
static void show_tools(GStrv *command, const char *bin, const char *root, int links_to_follow) {
    static const char *const parts[] = {
        "lib",      "lib64",   "libexec", "include",    "share/cmake",
        "versions", "version", "pyenv.d", "pyvenv.cfg", "x86_64-conda-linux-gnu"};
    if (*bin != '/' || path_below(bin, "/usr") || !strchr(bin + 1, '/') ||
        !g_file_test(bin, G_FILE_TEST_IS_DIR) || strcmp(bin, g_get_home_dir()) == 0)
        return;
    g_autofree char *prefix = g_path_get_dirname(bin);
    if (!path_below(bin, root) && !path_below(root, bin) && strcmp(bin, root) != 0) {
        show(command, bin);
        for (size_t i = 0; i < G_N_ELEMENTS(parts) && text_is_one_of(path_base(bin), "bin shims") &&
                           strcmp(prefix, g_get_home_dir()) != 0;
             i++) {
            g_autofree char *part = g_build_filename(prefix, parts[i], NULL);
            show(command, part);
        }
    }
    // A virtual environment's interpreter is a link to the real one.
    g_autofree char *python = g_build_filename(bin, "python", NULL);
    g_autofree char *real = path_real(python);
    g_autofree char *real_bin = real ? g_path_get_dirname(real) : NULL;
    if (real && links_to_follow > 0 && strcmp(real_bin, bin) != 0)
        show_tools(command, real_bin, root, links_to_follow - 1);
}

static void confine(Confinement *confinement, const Plan *plan, const char *program) {
    GStrv *command = &confinement->command;
    words_extend(command, WORDS("bwrap", "--unshare-all", "--die-with-parent", "--new-session",
                                "--cap-drop", "ALL", "--proc", "/proc", "--dev", "/dev"));
    for (size_t i = 0; i < G_N_ELEMENTS(SYSTEM); i++)
        show(command, SYSTEM[i]);
    g_autofree char *temporary = in_scratch(confinement, "tmp");
    words_extend(command, WORDS("--bind", temporary, "/tmp"));
    g_auto(GStrv) bins = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);
    if (plan->recipe.command && strchr(plan->recipe.command[0], '/')) {
        g_autofree char *own =
            g_canonicalize_filename(plan->recipe.command[0], plan->recipe.folder);
        g_autofree char *bin = g_path_get_dirname(own);
        words_extend(&bins, WORDS(bin));
    }
    for (char **bin = bins; *bin; bin++)
        show_tools(command, *bin, plan->root, 1);

    g_autofree char *copy = in_scratch(confinement, "copy");
    g_autofree char *exchange = in_scratch(confinement, "exchange");
    words_extend(command, WORDS("--bind", copy, plan->root, "--bind", exchange,
                                (INSIDE "/exchange"), "--ro-bind", program, (INSIDE "/hotline")));
    g_auto(GStrv) shared = g_strsplit(SHARED_FOLDERS, " ", -1);
    for (char **name = shared; *name; name++) {
        g_autofree char *path = g_build_filename(plan->root, *name, NULL);
        if (is_shared(plan->root, *name))
            show(command, path);
    }
    words_extend(command, WORDS("--remount-ro", "/", "--chdir", plan->root, INSIDE "/hotline",
                                "probe", "--carry-out", INSIDE "/exchange"));
    for (char **variable = environ; *variable; variable++) {
        g_autofree char *name = g_strndup(*variable, strcspn(*variable, "="));
        if (text_is_one_of(name, KEPT_VARIABLES) || g_str_has_prefix(name, "LC_") ||
            g_str_has_prefix(name, "PYT") || g_str_has_suffix(name, "SAN_OPTIONS"))
            words_extend(&confinement->environment, WORDS(*variable));
    }
    words_extend(&confinement->environment, WORDS("HOME=/tmp/home"));
}

static void move_path(char **text, const char *root, const char *copy) {
    GString *moved = g_string_new(*text);
    g_string_replace(moved, root, copy, 0);
    if (*text)
        text_replace(text, moved->str);
    g_string_free(moved, true);
}

// Build folders that remember the project's path would write there, so they are made anew.
static void leave_unconfined(Confinement *confinement, Plan *plan, const char *program) {
    g_autofree char *copy = in_scratch(confinement, "copy");
    g_autoptr(GPtrArray) files = files_all_below(copy);
    for (unsigned i = 0; i < files->len; i++)
        if (text_is_one_of(path_base(files->pdata[i]),
                           CMAKE_MARKER " CTestTestfile.cmake build.ninja meson-info.json"))
            unlink(files->pdata[i]);
    g_auto(GStrv) shared = g_strsplit(SHARED_FOLDERS, " ", -1);
    for (char **name = shared + 1; *name; name++) {
        g_autofree char *real = g_build_filename(plan->root, *name, NULL);
        g_autofree char *link = g_build_filename(copy, *name, NULL);
        if (is_shared(plan->root, *name) && g_file_test(real, G_FILE_TEST_EXISTS))
            (void)!symlink(real, link);
    }
    for (char **word = plan->recipe.command; word && *word; word++)
        move_path(word, plan->root, copy);
    move_path(&plan->recipe.folder, plan->root, copy);
    move_path(&plan->recipe.build, plan->root, copy);
    move_path(&plan->recipe.each, plan->root, copy);
    text_replace(&plan->root, copy);

    g_autofree char *exchange = in_scratch(confinement, "exchange");
    g_autofree char *imports = g_strconcat(copy, "/src:", copy, NULL);
    words_extend(&confinement->command, WORDS(program, "probe", "--carry-out", exchange));
    confinement->environment = g_get_environ();
    environment_set(&confinement->environment, "TMPDIR", "%s/tmp", confinement->scratch);
    environment_set(&confinement->environment, "XDG_STATE_HOME", "%s/tmp/home",
                    confinement->scratch);
    environment_prepend(&confinement->environment, "PYTHONPATH", imports, ":");
}

static bool check_bubblewrap(GError **error) {
    g_autoptr(GError) cause = NULL;
    g_autofree char *output =
        process_output(&(struct process){.arguments = WORDS("bwrap", "--unshare-all", "--ro-bind",
                                                            "/", "/", "--proc", "/proc", "true")},
                       &cause);
    return output ||
           fail(error,
                "probes run changed code, and there is no sandbox for it: %s\nInstall bubblewrap "
                "and allow user namespaces or, if the tests can do no harm, pass --unconfined.",
                cause->message);
}

bool confinement_prepare(Confinement *confinement, Plan *plan, bool is_confined,
                         struct progress *progress, GError **error) {
    if ((is_confined && !check_bubblewrap(error)) || !(confinement->scratch = scratch_new(error)))
        return false;
    g_autofree char *copy = in_scratch(confinement, "copy");
    g_autofree char *home = in_scratch(confinement, "tmp/home");
    g_autofree char *exchange = in_scratch(confinement, "exchange");
    g_autofree char *plan_path = in_scratch(confinement, "exchange/plan");
    g_autofree char *program = path_real("/proc/self/exe");
    if (!program)
        return fail(error, "cannot find Hotline's own program. Start it again.");
    if (!copy_project(plan->root, copy, progress, error) || !folder_create(home, error) ||
        !folder_create(exchange, error))
        return false;
    // The list of tests may lie outside the project.
    if (plan->recipe.each) {
        g_autofree char *list = g_canonicalize_filename(plan->recipe.each, plan->recipe.folder);
        g_autofree char *kept = in_scratch(confinement, "exchange/each");
        g_autofree char *text = NULL;
        size_t length = 0;
        if (!g_file_get_contents(list, &text, &length, error) ||
            !file_put(kept, text, length, 0600, error))
            return false;
        text_replace(&plan->recipe.each, is_confined ? INSIDE "/exchange/each" : kept);
    }
    if (is_confined)
        confine(confinement, plan, program);
    else
        leave_unconfined(confinement, plan, program);
    return plan_write(plan, plan_path, error);
}

void confinement_clear(Confinement *confinement) {
    scratch_remove(confinement->scratch);
    g_free(confinement->scratch);
    g_strfreev(confinement->command);
    g_strfreev(confinement->environment);
}
