// The table of rankers, which help, the pickers and `eval` all read.
#pragma once

#include "base/error.h"
#include "rank/formulas.h"

struct ranker {
    const char *name;
    const char *summary;
    formula *formula;
};

// Ends with a row that has no name. The first is the default.
extern const struct ranker RANKERS[];

// "ochiai, dstar, ...".
char *ranker_names(void);

// A way to score lines.
struct method {
    const struct ranker *ranker;
    unsigned power; // DStar's exponent; 0 for the others
};

struct method method_of(const struct ranker *ranker);

// Reads a ranker's name, in any case. "dstar3" is DStar with the exponent 3.
bool method_parse(const char *name, struct method *method, GError **error);

char *method_name(const struct method *method);
bool method_equal(const struct method *first, const struct method *second);

// A score for each line.
double *method_score(const struct method *method, const Evidence *evidence);
