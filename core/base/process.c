#include "base/process.h"

#include "base/janitor.h"
#include "base/text.h"
#include "base/words.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    DEFAULT_OUTPUT_LIMIT = 1 << 20,
    TICK_MILLISECONDS = 50,
    GRACE_SECONDS = 3,
    SHOWN_LINES = 60
};

struct child {
    pid_t id;
    int output; // -1 once it has closed
    int exited; // readable once the child has exited; -1 on kernels that have no such thing
    size_t limit;
    GString *tail; // of the output, once its first half limit is full
    bool has_gap;
};

static int spawn(const struct process *process, int output, pid_t *id) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    if (process->hides_errors)
        posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    else
        posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
    if (process->folder)
        posix_spawn_file_actions_addchdir_np(&actions, process->folder);

    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
    g_auto(GStrv) environment =
        g_strdupv(process->environment ? (char **)process->environment : environ);
    struct stat pipe;
    if (process->pipe_variable && fstat(output, &pipe) == 0)
        environment_set(&environment, process->pipe_variable, "%lu:%lu", (unsigned long)pipe.st_dev,
                        (unsigned long)pipe.st_ino);
    janitor_expect_child(&environment);
    int problem = posix_spawnp(id, process->arguments[0], &actions, &attributes, process->arguments,
                               environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return problem;
}

// False when there was nothing to read.
static bool read_output(struct child *child, GString *head) {
    char bytes[1 << 16];
    ssize_t got = child->output < 0 ? -1 : read(child->output, bytes, sizeof bytes);
    if (got == 0) {
        close(child->output);
        child->output = -1;
    }
    if (got <= 0)
        return false;
    for (char *nul = bytes; (nul = memchr(nul, '\0', (size_t)(bytes + got - nul)));)
        *nul = ' ';
    g_string_append_len(head->len < child->limit / 2 ? head : child->tail, bytes, got);
    if (child->tail->len > child->limit) {
        g_string_erase(child->tail, 0, (gssize)(child->tail->len - child->limit / 2));
        child->has_gap = true;
    }
    return true;
}

// Leaves the child unreaped, so that its id cannot pass to a stranger before its group is killed.
static bool has_exited(const struct child *child) {
    siginfo_t state = {0};
    return waitid(P_PID, (id_t)child->id, &state, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           state.si_pid != 0;
}

static void watch(const struct process *process, struct child *child, ProcessEnd *end) {
    int64_t start = g_get_monotonic_time();
    double deadline = 0;
    // After the last signal, the programs that a wrapper started still need their moment.
    while (!has_exited(child) || (end->was_overdue && child->output >= 0)) {
        struct pollfd sources[] = {{.fd = child->output, .events = POLLIN},
                                   {.fd = end->was_overdue ? -1 : child->exited, .events = POLLIN}};
        poll(sources, G_N_ELEMENTS(sources),
             child->output < 0 && sources[1].fd < 0 ? 1 : TICK_MILLISECONDS);
        read_output(child, end->output);
        double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
        if (!end->was_overdue && process->is_overdue &&
            process->is_overdue(process->context, seconds)) {
            end->was_overdue = true;
            deadline = process->last_signal ? seconds + GRACE_SECONDS : seconds;
            kill(-child->id, process->last_signal);
        }
        if ((end->was_overdue && seconds >= deadline) ||
            !progress_advance(process->progress, 0, NULL))
            return;
    }
}

bool process_run(const struct process *process, ProcessEnd *end, GError **error) {
    *end = (ProcessEnd){.output = g_string_new(NULL)};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return fail(error, "cannot make a pipe: %s", g_strerror(errno));
    g_autoptr(GString) tail = g_string_new(NULL);
    struct child child = {.output = ends[0],
                          .tail = tail,
                          .limit =
                              process->output_limit ? process->output_limit : DEFAULT_OUTPUT_LIMIT};
    int problem = spawn(process, ends[1], &child.id);
    close(ends[1]);
    if (problem) {
        janitor_forget_child();
        close(ends[0]);
        return fail(error, "%s: cannot be run: %s", process->arguments[0], g_strerror(problem));
    }
    fcntl(child.output, F_SETFL, O_NONBLOCK);
    child.exited = (int)syscall(SYS_pidfd_open, child.id, 0);
    watch(process, &child, end);

    bool carries_on = progress_advance(process->progress, 0, error);
    if (end->was_overdue || !carries_on)
        kill(-child.id, SIGKILL);
    int status = 0;
    while (waitpid(child.id, &status, 0) < 0 && errno == EINTR)
        continue;
    janitor_forget_child();
    // A program that it left running may go on writing, so only what a pipe holds is read.
    for (int reads = 0; reads < 16 && read_output(&child, end->output); reads++)
        continue;
    if (child.output >= 0)
        close(child.output);
    if (child.exited >= 0)
        close(child.exited);
    g_string_append_printf(end->output, "%s%s", child.has_gap ? "\n[output left out]\n" : "",
                           tail->str);
    end->signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    end->status = end->signal ? 128 + end->signal : WEXITSTATUS(status);
    return carries_on;
}

void process_end_clear(ProcessEnd *end) {
    if (end->output)
        g_string_free(g_steal_pointer(&end->output), true);
}

const char *last_lines(const char *output, int lines) {
    const char *start = output + strlen(output);
    while (start > output && (start[-1] != '\n' || lines-- > 0))
        start--;
    return start;
}

char *process_output(const struct process *process, GError **error) {
    g_auto(ProcessEnd) end = {0};
    if (!process_run(process, &end, error))
        return NULL;
    if (end.status == 0 && !end.was_overdue)
        return g_string_free(g_steal_pointer(&end.output), false);
    g_autofree char *command = command_text(process->arguments);
    g_autofree char *output = text_plain_output(last_lines(end.output->str, SHOWN_LINES));
    fail(error, "`%.300s` failed with status %d%s%s", command, end.status, *output ? ":\n" : "",
         output);
    return NULL;
}

char *command_text(char *const *arguments) {
    GString *text = g_string_new(NULL);
    for (; *arguments; arguments++) {
        bool is_plain =
            **arguments &&
            !(*arguments)[strspn(*arguments, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+=./:,@%")];
        g_autofree char *word = is_plain ? g_strdup(*arguments) : g_shell_quote(*arguments);
        g_string_append_printf(text, "%s%s", text->len ? " " : "", word);
    }
    return g_string_free(text, false);
}

bool output_has_compiler_error(const char *output) {
    return g_regex_match_simple(
        ":[0-9]+:[0-9]+: (fatal )?error: |undefined reference to|No rule to make target", output,
        G_REGEX_RAW, 0);
}
