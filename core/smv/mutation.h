// Small changes to a design's assignments, definitions and constraints: to seed faults, or to cure
// them.
#pragma once

#include "base/random.h"
#include "smv/design.h"

// The lexemes that can be changed. With `for_cures`, also those that may only take a "!".
index_vec mutation_sites(const Design *design, bool for_cures);

// What may stand in the lexeme's place. Not each leaves a valid model.
GPtrArray *mutation_choices(const Design *design, uint32_t site, bool for_cures);

// The design's text with that, or with one of them at random.
char *mutation_apply(const Design *design, uint32_t site, const char *choice);
char *mutate(const Design *design, uint32_t site, struct random *random);

// The text without an "&" or "|" and its right operand. No choice can undo that. NULL for another
// lexeme, or an operand that ends on another line.
char *mutation_omit(const Design *design, uint32_t site);
