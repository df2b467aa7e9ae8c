// The small changes that can be tried on a file's lines, and the copy of the file in which each has
// a switch.
#pragma once

#include "base/vec.h"
#include "syntax/tree.h"

enum change_kind {
    CHANGE_TRUE,
    CHANGE_FALSE,
    CHANGE_FLIP,
    CHANGE_OPERATOR,
    CHANGE_CONSTANT,
    CHANGE_SKIP,
};

// A change puts `text` in place of the bytes from `start` up to `end`.
struct change {
    enum change_kind kind;
    uint32_t line, start, end;
    char *text;
    uint32_t first;  // the first change of its site
    bool is_dropped; // it does not compile
};

// A change's number is its index plus 1.
typedef VEC(struct change) change_vec;

void changes_clear(change_vec *changes);

struct probe_rules {
    const char *languages;
    const char *conditionals; // whose "condition" is tested
    const char *operations, *literals;
    const char *statements; // that can be skipped
    const char *fixed;      // in which nothing can change at run time
    bool has_only_values;   // "a or b" is one of its operands, not a truth value
    const char *yes, *no;

    // What goes before a site. Formats take the change's number and then its text.
    const char *test, *choice, *skip;
};

// NULL for a language that cannot be probed.
const struct probe_rules *probe_rules_of(const char *path);

// Adds the changes on the lines in the bitset, outer sites first.
void sites_find(const Tree *tree, const struct probe_rules *rules, const uint64_t *lines,
                change_vec *changes);

// The text with a switch for each of the changes from `first` up to `end`. Lines keep their
// numbers.
GString *sites_rewrite(const Document *document, const struct probe_rules *rules,
                       const change_vec *changes, size_t first, size_t end);
