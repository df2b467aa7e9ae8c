// Where changed code runs: a copy of the project, under bubblewrap.
#pragma once

#include "base/progress.h"
#include "probe/plan.h"

typedef struct confinement {
    char *scratch; // has the copy, the plan and the findings
    GStrv command, environment;
} Confinement;

// Copies the project, and makes the command that runs the trials there. When `is_confined`, it
// fails if bubblewrap does not work. Otherwise the plan's paths move to the copy.
bool confinement_prepare(Confinement *confinement, Plan *plan, bool is_confined,
                         struct progress *progress, GError **error);

char *confinement_findings_path(const Confinement *confinement);

// Deletes the copy.
void confinement_clear(Confinement *confinement);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Confinement, confinement_clear)
