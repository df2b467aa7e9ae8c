// Asks the program: does a small change at a line make the failing tests pass, and what else does
// it break?
#pragma once

#include "base/progress.h"
#include "probe/findings.h"
#include "probe/plan.h"

#define USUAL_BUDGET 30 // seconds

typedef struct probing {
    Plan plan;
    char *fingerprint; // of the run
    bool is_confined;
    atomic_uint saves; // how often findings have gone to the store so far
} Probing;

// A job's work. Findings go to the store as they come, in place of any earlier ones.
void *probing_run(void *probing, struct progress *progress, GError **error);

void probing_free(Probing *probing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Probing, probing_free)

// The confined side of it, which `hotline probe --carry-out FOLDER` starts.
bool probing_carry_out(const char *exchange, GError **error);
