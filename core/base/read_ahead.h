// Unpacks a gzipped file on a thread of its own, while the caller parses what came before.
#pragma once

#include <stddef.h>
#include <zlib.h>

enum {
    READ_AHEAD_SIZE = 256 << 10
};

struct read_ahead;

// NULL when no thread can be had. Until a read comes up short, nothing else may use the file.
struct read_ahead *read_ahead_start(gzFile file);

// Like gzread of READ_AHEAD_SIZE bytes, and gzoffset after it. Not to be called after a short read.
int read_ahead_take(struct read_ahead *ahead, char *buffer, z_off_t *offset);

void read_ahead_stop(struct read_ahead *ahead);
