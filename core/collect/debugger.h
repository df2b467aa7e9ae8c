// Opens a failing test in gdb or pdb.
#pragma once

#include "base/error.h"

#include <stdint.h>

struct debug_target {
    bool is_python; // then the arguments are the interpreter's
    char *const *arguments, *const *environment;
    const char *folder;
    uint32_t cases_before; // that a harness runs before this test
};

void debugger_remember(const char *root, const char *test, const struct debug_target *target);

typedef struct debug_command {
    GStrv arguments, environment;
    char *folder;
    char *scratch; // deleted with the command
} DebugCommand;

// The command that runs the test up to a line. `path` is from the root.
bool debugger_prepare(const char *root, const char *test, const char *path, uint32_t line,
                      DebugCommand *command, GError **error);

void debug_command_clear(DebugCommand *command);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DebugCommand, debug_command_clear)

// gdb's command for a breakpoint; NULL for a path that cannot be written in one.
char *gdb_breakpoint(const char *path, uint32_t line);
