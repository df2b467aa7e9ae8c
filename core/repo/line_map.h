// Where the lines of one version of a file are in another.
#pragma once

#include "base/document.h"
#include "base/vec.h"

enum version {
    VERSION_OLD,
    VERSION_NEW
};

// Lines that were replaced. An empty side starts at the line that follows the change.
struct hunk {
    uint32_t start[2], count[2];
};

// A zeroed map is that of an unchanged file.
typedef VEC(struct hunk) line_map;

line_map line_map_new(const Document *old, const Document *new);
line_map line_map_ignoring_space(const Document *old, const Document *new);

// The place, in the other version, of a line of the version `from`. When the line is not there as
// it was, `*changed` is set and the result is the nearest place.
uint32_t line_map_follow(const line_map *map, enum version from, uint32_t line, bool *changed);
