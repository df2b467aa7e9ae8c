// The spectrum formulas. docs/ranking.md defines them.
#pragma once

#include "rank/evidence.h"

// `power` is DStar's exponent; the others ignore it.
typedef double formula(const struct counts *counts, unsigned power);

formula ochiai, ochiai2, tarantula, jaccard, dstar, op2, naish1, gp02, gp03, gp13, gp19, ample,
    barinel, wong1, russell_rao, binary;
