// Groups of failing runs that seem to fail for different reasons.
#pragma once

#include "rank/evidence.h"

struct fault {
    index_vec runs;
    uint32_t line; // the most suspicious one that they share
};

typedef VEC(struct fault) fault_vec;

// Empty when one fault explains the failures about as well as several.
fault_vec faults_find(const Evidence *evidence);
void faults_clear(fault_vec *faults);
