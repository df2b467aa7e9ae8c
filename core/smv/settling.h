// Gives each specification the best ruling that can be had without a network.
#pragma once

#include "smv/output.h"

struct settling {
    char *const *outputs;  // of NuSMV; may be NULL
    double nusmv_seconds;  // without outputs, for NuSMV if it is installed; 0 never runs it
    double search_seconds; // of work, for each specification that is left open
    uint32_t seed;
    GPtrArray *warnings;
    struct progress *progress;
};

// Fails on a fault in the design. A counterexample of the search's replaces an unconfirmed trace.
bool design_settle(Design *design, const struct settling *settling, ruling_vec *rulings,
                   GError **error);

// The search's ruling, with its trace replayed.
struct ruling search_rule(Search *search, const struct spec *spec, Budget *budget);
