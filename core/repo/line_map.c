#include "repo/line_map.h"

#include "repo/git.h"

static int add_hunk(const git_diff_delta *delta, const git_diff_hunk *hunk, void *map) {
    VEC_PUSH((line_map *)map, (struct hunk){
                                  .start = {(uint32_t)(hunk->old_start + !hunk->old_lines),
                                            (uint32_t)(hunk->new_start + !hunk->new_lines)},
                                  .count = {(uint32_t)hunk->old_lines, (uint32_t)hunk->new_lines},
                              });
    return 0;
}

static line_map compare(const Document *old, const Document *new, uint32_t flags) {
    line_map map = {0};
    if (document_equal(old, new))
        return map;
    libgit2_prepare();
    git_diff_options options = {.version = GIT_DIFF_OPTIONS_VERSION,
                                .flags = GIT_DIFF_FORCE_TEXT | GIT_DIFF_INDENT_HEURISTIC | flags};
    git_diff_buffers(old->text, old->length, NULL, new->text, new->length, NULL, &options, NULL,
                     NULL, add_hunk, NULL, &map);
    return map;
}

line_map line_map_new(const Document *old, const Document *new) {
    return compare(old, new, 0);
}

line_map line_map_ignoring_space(const Document *old, const Document *new) {
    return compare(old, new, GIT_DIFF_IGNORE_WHITESPACE);
}

uint32_t line_map_follow(const line_map *map, enum version from, uint32_t line, bool *changed) {
    size_t after = 0;
    for (size_t high = map->count; after < high;) {
        size_t middle = after + (high - after) / 2;
        if (map->items[middle].start[from] <= line)
            after = middle + 1;
        else
            high = middle;
    }
    *changed = false;
    if (after == 0)
        return line;
    const struct hunk *hunk = &map->items[after - 1];
    enum version to = from == VERSION_OLD ? VERSION_NEW : VERSION_OLD;
    uint32_t offset = line - hunk->start[from];
    *changed = offset < hunk->count[from];
    if (*changed)
        return hunk->start[to] + MIN(offset, MAX(hunk->count[to], 1) - 1);
    return hunk->start[to] + hunk->count[to] + offset - hunk->count[from];
}
