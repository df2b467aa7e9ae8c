// Follows a file that other programs append lines to.
#pragma once

#include <glib.h>
#include <stdio.h>

typedef struct tail {
    char *path; // owned; the file need not exist yet
    FILE *file;
    char *line;
    size_t room;
} Tail;

// The next whole line without its end, the caller's to change until the next call; else NULL.
char *tail_line(Tail *tail);

void tail_clear(Tail *tail);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tail, tail_clear)
