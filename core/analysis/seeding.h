// Measures how well faults in SMV models are found, by seeding some.
#pragma once

#include "analysis/analysis.h"
#include "rank/metrics.h"
#include "smv/dataset.h"

// A mutant that breaks a specification which held.
struct seeded_fault {
    const struct model_file *file;
    uint32_t line;
    struct outcome outcome;
};

typedef VEC(struct seeded_fault) seeded_vec;

struct seeding {
    const model_file_vec *files;
    struct method method;
    uint32_t most; // for each design
    uint32_t seed;
    bool omits; // an operand, rather than change a lexeme
    seeded_vec faults;
};

bool seeding_run(struct seeding *seeding, struct progress *progress, GError **error);
