#pragma once

#include <stdbool.h>
#include <stdint.h>

struct go_block {
    const char *path;
    uint32_t first_line, last_line, count;
};

// On success the line is cut after the path, which `block` borrows.
bool go_block_parse(char *line, struct go_block *block);
