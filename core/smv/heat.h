// A design as a spectrum. Counterexamples and violating simulations are its failing runs, other
// simulations its passing runs, and the lines that fire its elements.
#pragma once

#include "smv/firing.h"
#include "smv/settling.h"

struct excursion {
    Trace trace;
    uint32_t spec; // that it violates, or NONE
};

typedef struct heat {
    Design *design;
    ruling_vec rulings;
    Firing firing;
    VEC(struct excursion) walks; // one for each run
    size_t refuted_count;        // the first so many come from the rulings
    struct dependences dependences;
} Heat;

Heat *heat_open(const char *path, const struct settling *settling, GError **error);
void heat_free(Heat *heat);

// `name` is the model's path in it.
Spectrum *heat_spectrum(Heat *heat, const char *name);
