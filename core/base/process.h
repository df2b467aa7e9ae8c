// Runs a program in a session of its own, with no input, and keeps a bounded copy of its output.
#pragma once

#include "base/progress.h"

// Lists end with NULL.
struct process {
    char *const *arguments;
    const char *folder;
    char *const *environment;  // NULL: ours
    bool hides_errors;         // standard error is not part of the output
    const char *pipe_variable; // unless NULL, gets "device:inode" of the pipe that takes the output
    size_t output_limit;       // 0: 1 MiB. Beyond it, the middle is left out.
    struct progress *progress; // may cancel

    // Asked several times a second, unless NULL. Once it says so, the program and all that it
    // started get `last_signal`, if that is set, and a moment later SIGKILL.
    bool (*is_overdue)(void *context, double seconds);
    void *context;
    int last_signal;
};

typedef struct process_end {
    GString *output;
    int status; // the exit status, or 128 and the signal
    int signal; // that ended it, or 0
    bool was_overdue;
} ProcessEnd;

// False when the program cannot start, or is cancelled.
bool process_run(const struct process *process, ProcessEnd *end, GError **error);

void process_end_clear(ProcessEnd *end);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ProcessEnd, process_end_clear)

// The output of a program that must succeed. Otherwise the error has the end of that output.
char *process_output(const struct process *process, GError **error);

// The words as one would type them into a shell.
char *command_text(char *const *arguments);

// Whether a compiler, a linker or make says that it failed to build something.
bool output_has_compiler_error(const char *output);

// The last lines of some output, borrowed from it.
const char *last_lines(const char *output, int lines);
