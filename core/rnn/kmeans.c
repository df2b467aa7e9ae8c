#include "rnn/kmeans.h"

#include "base/vec.h"
#include "nn/blas.h"

#include <math.h>

enum {
    MOST_ROUNDS = 40,
    SETTLED = 300, // when no more than one point in so many moves
};

static float squared_length(const Tensor *points, size_t row) {
    const float *point = tensor_row(points, row);
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < points->columns; i++)
        sum += point[i] * point[i];
    return sum;
}

static float *products_with(const float *centroids, size_t count, const Tensor *points) {
    float *products = g_new(float, points->rows *count + 1);
    blas_multiply(products, points->rows, count, points->columns,
                  (struct factor){points->values, false}, (struct factor){centroids, true}, false);
    return products;
}

void kmeans_assign(const Tensor *centroids, const Tensor *points, uint32_t *nearest) {
    g_autofree float *products = products_with(centroids->values, centroids->rows, points);
    g_autofree float *halves = g_new0(float, centroids->rows);
    for (size_t k = 0; k < centroids->rows; k++)
        halves[k] = squared_length(centroids, k) / 2;
    for (size_t row = 0; row < points->rows; row++) {
        const float *own = products + row * centroids->rows;
        nearest[row] = 0;
        for (uint32_t k = 1; k < centroids->rows; k++)
            if (own[k] - halves[k] > own[nearest[row]] - halves[nearest[row]])
                nearest[row] = k;
    }
}

// Each next centroid is a point, drawn by its squared distance from those before.
static void spread_out(const Tensor *centroids, const Tensor *points, struct random *random) {
    g_autofree float *distances = g_new0(float, points->rows);
    for (size_t k = 0, chosen = random_below(random, points->rows); k < centroids->rows; k++) {
        memcpy(tensor_row(centroids, k), tensor_row(points, chosen),
               points->columns * sizeof(float));
        g_autofree float *products = products_with(tensor_row(centroids, k), 1, points);
        float own = squared_length(centroids, k);
        double left = 0;
        for (size_t row = 0; row < points->rows; row++) {
            float distance = fmaxf(squared_length(points, row) + own - 2 * products[row], 0);
            left += distances[row] = k == 0 ? distance : fminf(distance, distances[row]);
        }
        left *= random_share(random);
        for (chosen = 0; chosen + 1 < points->rows && (left -= distances[chosen]) > 0;)
            chosen++;
    }
}

Tensor *kmeans(Tape *tape, const Tensor *points, size_t clusters, uint32_t seed) {
    Tensor *centroids = tape_tensor(tape, clusters, points->columns);
    spread_out(centroids, points, &(struct random){seed});
    g_autofree uint32_t *nearest = indices_new(points->rows);
    g_autofree uint32_t *before = indices_new(points->rows);
    for (size_t round = 0, moved = points->rows;
         round < MOST_ROUNDS && moved * SETTLED > points->rows; round++) {
        kmeans_assign(centroids, points, nearest);
        g_autofree size_t *sizes = g_new0(size_t, clusters);
        moved = 0;
        for (size_t row = 0; row < points->rows; row++) {
            moved += nearest[row] != before[row];
            sizes[before[row] = nearest[row]]++;
        }
        const Tensor *sums = nn_scatter(tape, points, nearest, clusters);
        for (size_t k = 0; k < clusters; k++)
            for (size_t i = 0; sizes[k] > 0 && i < points->columns; i++)
                tensor_row(centroids, k)[i] = tensor_row(sums, k)[i] / (float)sizes[k];
    }
    return centroids;
}
