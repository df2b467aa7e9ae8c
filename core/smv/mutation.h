// Small faults, seeded into a design's assignments, definitions and constraints.
#pragma once

#include "base/random.h"
#include "smv/design.h"

// The lexemes that a fault can go into.
index_vec mutation_sites(const Design *design);

// The design's text with that lexeme changed, which may no longer be a valid model.
char *mutate(const Design *design, uint32_t site, struct random *random);
