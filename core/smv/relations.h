// Gathers each instance's assignments and constraints into the relations of a design.
#pragma once

#include "smv/design.h"

// With LOWER_MARKED, a second call gives the same constraints their marked terms.
void relations_gather(Design *design, unsigned lowering);
