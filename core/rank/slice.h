// The backward slice from where each failing run failed, over that run's edges.
#pragma once

#include "rank/ranker.h"
#include "spectrum/frames.h"

// The lines that the run's output names and that it covers, innermost first.
index_vec failure_frames(const Evidence *evidence, const FileFinder *finder, uint32_t run);

// For each node, the fewest edges from it to a failure; NONE outside every slice.
uint32_t *slice_distances(const Evidence *evidence, const Graph *graph);

// Ochiai's score, plus 1 within a slice.
scorer slice_scores;
