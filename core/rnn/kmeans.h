#pragma once

#include "nn/ops.h"

// Lloyd's method from a k-means++ start. The centroids are made on the tape.
Tensor *kmeans(Tape *tape, const Tensor *points, size_t clusters, uint32_t seed);

// Writes the nearest centroid of each point.
void kmeans_assign(const Tensor *centroids, const Tensor *points, uint32_t *nearest);
