// What Hotline knows of each language: a grammar, and lists of its node types, separated by spaces.
#pragma once

#include <stdbool.h>
#include <tree_sitter/api.h>

// How values and control pass from line to line. A language without these has only order edges.
struct flow_rules {
    const char *choices, *loops;
    const char *arms;  // beside the fields "consequence", "alternative" and "body" of those
    const char *exits; // jumps other than return, break and continue
    const char *assignments, *declarations;
    const char *fields;
    const char *parts; // reach into a variable, as a subscript does
    const char *calls;
    bool assignment_declares; // for the whole function, whose header is a statement that runs once
};

struct language {
    const char *name;
    const char *extensions;
    const TSLanguage *(*grammar)(void);

    // Highlighting. Keywords need no list: they are the grammar's unnamed words.
    const char *types, *strings, *constants, *directives;
    const char *calls; // whose "function" or "name" field is what they call

    const char *functions;
    const char *scopes; // such as classes: their names qualify those of the functions inside
    const char *bodies;
    struct flow_rules flow;

    // Starts a comment line. NULL where coverage tools count comments and blank lines as code.
    const char *line_comment;

    // Matches where a test is defined. If it captures a name, the suite must have such a test.
    const char *test_pattern;
    // Matches in a file that drives tests or helps them. It counts only if the file's name agrees.
    const char *harness_pattern;
};

// By the path's extension; NULL for a language that is not known.
const struct language *language_of(const char *path);
