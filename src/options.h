// The command line's options: one table, which parsing and help both read.
#pragma once

#include "analysis/analysis.h"
#include "collect/collect.h"

#include <stdio.h>

// What the user typed. Lists end with NULL, or are NULL.
struct options {
    char **arguments;
    char *folder, *revision, *since, *seed;
    char **include, **exclude;
    gboolean with_tests, save;
    char *by, *augment, *level, *top, *format, *sources, *failing;
    char *jobs, *build, *timeout, *shard, *each, *patterns[CASE_PATTERN_COUNT];
    gboolean failed, anew;
    char *at, *test, *size;
    gboolean subgraphs, unconfined, ablate;
    char *budget, *carry_out, *fault;
    char *model, *vocabulary, *traces, *tokens, *clusters, *alpha, *theta;
    char *cell, *units, *layers, *epochs, *word2vec;
    gboolean relu, parentheses, no_retraining;
    char *weights, *steps, *generated, *mutants, *held_out, *apart;
    gboolean synchronous, omissions;
    char *to, *out;
    char *theme;
    char **keys; // "pressed=meant", from the config file
    gboolean ascii, no_mouse;
    gboolean help, version;
};

enum option_kind {
    OPTION_FLAG,
    OPTION_TEXT,
    OPTION_LIST
};

struct option {
    const char *name;
    char letter;
    enum option_kind kind;
    size_t offset;
    const char *value, *help;
};

// `accepted` has the long names of a command's own options, separated by spaces.
bool options_parse(struct options *options, const char *accepted, char **words, GError **error);
void options_clear(struct options *options);

// The accepted option after this one that has help, starting from NULL; NULL at the end.
const struct option *options_next(const struct option *option, const char *accepted);

// Gives an option a value from a file, unless it has one.
bool options_set(struct options *options, const char *name, const char *value, GError **error);

// The position of `value` among `names`, which end with NULL. No value chooses the first.
bool option_choose(const char *option, const char *value, const char *const *names, size_t *choice,
                   GError **error);

// Leaves `*number` alone when the option was not given.
bool option_number(const char *option, const char *value, uint32_t least, uint32_t *number,
                   GError **error);

bool option_seconds(const char *option, const char *value, double *seconds, GError **error);

bool options_method(const struct options *options, struct method *method, GError **error);
bool options_level(const struct options *options, enum level *level, GError **error);

// Borrows from `options`.
struct analysis_options options_for_analysis(const struct options *options);
