// The terminal: taking it over, reading it, and giving it back on every kind of exit.
#pragma once

#include "base/error.h"

enum input_kind {
    INPUT_NONE,
    INPUT_KEY,
    INPUT_CLICK,
    INPUT_WHEEL,
    INPUT_RESIZE
};

struct keystroke {
    enum input_kind kind;
    char name[16];      // "j", "Space", "Down", "Ctrl-D"
    gunichar character; // 0 unless the key types one
    int x, y;
    int wheel; // -1 up, 1 down
};

bool terminal_start(bool mouse, GError **error);
void terminal_stop(void);

// Whether a signal, or the terminal closing, has asked the program to end.
bool terminal_is_ending(void);

// How many colours it has.
int terminal_colours(void);

// An eventfd that ends terminal_wait, for background jobs to write to.
int terminal_wake_descriptor(void);

// Waits for input, a signal or a wake, for so long at most.
void terminal_wait(int milliseconds);

// The next input that is waiting; INPUT_NONE when there is none.
struct keystroke terminal_read(void);

// Lends the terminal to a program, and waits for it. `environment` may be NULL.
bool terminal_run(char *const *arguments, const char *folder, char *const *environment,
                  GError **error);
