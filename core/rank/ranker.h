// The table of rankers, which help, the pickers and `eval` all read.
#pragma once

#include "rank/augmenter.h"
#include "rank/formulas.h"

#include <math.h>

// A score for each line; NULL when cancelled.
typedef double *scorer(const Evidence *evidence, struct progress *progress, GError **error);

// It has a formula, which is instant, or a scorer, which may not be.
struct ranker {
    const char *name;
    const char *summary;
    formula *formula;
    scorer *scorer;
    const struct ranker *quicker; // stands in while it works; may be NULL
    void (*add_reasons)(const Evidence *evidence, uint32_t line, GPtrArray *reasons); // likewise
};

// Ends with a row that has no name. The first is the default.
extern const struct ranker RANKERS[];
#define FIRST_FORMULA (&RANKERS[1])

// "ochiai, dstar, ...".
char *ranker_names(void);

// A way to score lines.
struct method {
    const struct ranker *ranker;
    unsigned power; // DStar's exponent; 0 for the others
    const struct augmenter *augmenter;
};

struct method method_of(const struct ranker *ranker);
struct method method_augmented(const struct method *method, const struct augmenter *augmenter);

// Reads a name, in any case. "dstar3+gan" is DStar with the exponent 3, and the GAN.
bool method_parse(const char *name, struct method *method, GError **error);

char *method_name(const struct method *method);
char *method_ranker_name(const struct method *method); // without the augmenter
bool method_equal(const struct method *first, const struct method *second);

// Applies the ranker to evidence that is already augmented. NULL when cancelled.
double *method_score(const struct method *method, const Evidence *evidence,
                     struct progress *progress, GError **error);

static inline double chance_of(double logit) {
    return 1 / (1 + exp(-logit));
}

// Drops the last digits of a network's output, where rounding would otherwise break a tie.
static inline double round_off(double score) {
    return (double)(int64_t)(score * 1e5 + 0.5) / 1e5;
}

// Ochiai's, for each line.
double *usual_scores(const Evidence *evidence);

// Those of the lines that a failing run covers, in the same order. Past `most`, those with the
// lowest Ochiai scores are left out.
index_vec most_suspicious(const Evidence *evidence, const index_vec *lines, size_t most);
