// Looks for counterexamples, by turns through all the nearest states and along random walks.
#pragma once

#include "smv/tableau.h"

typedef struct search {
    const Design *design;
    Stepper *stepper;
    Space *space; // shared by the specifications; NULL to simulate only
    struct random random;
    const scalar *start; // NULL for the design's first states
} Search;

Search search_new(const Design *design, uint32_t seed, bool only_simulates);
Search search_from(const Design *design, const scalar *start); // which it borrows
void search_clear(Search *search);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Search, search_clear)

// Whether the specification holds. TRUTH_TRUE needs the whole space. For TRUTH_FALSE the trace
// shows the violation or, if no one path can, leads to the state that offends.
enum truth search_settle(Search *search, const struct spec *spec, Budget *budget, Trace *trace);

// If the trace violates the goal, cuts it to where it does.
bool trace_violates(Trace *trace, const Design *design, const Goal *goal, Budget *budget);

// Whether a fair path, as such a specification needs, goes on from the row's state.
enum truth search_goes_on(const Design *design, const scalar *row, enum form kind, Budget *budget);

// False once it has met a fault in the design.
bool search_check(const Search *search, GError **error);
