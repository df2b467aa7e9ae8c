// The library is loaded at the first product. Its start-up costs time and threads, which the
// commands that train nothing should not pay.
#include "nn/blas.h"

#include "base/parallel.h"

#include <cblas.h>
#include <dlfcn.h>
#include <glib.h>
#include <pthread.h>
#include <sched.h>
#include <sys/resource.h>

// Products are cut by size alone, so that results do not depend on the number of cores.
enum {
    WORK_FOR_A_THREAD = 8 << 20,
    LEAST_SLICE = 128,
    MOST_SLICES = 4,
    ROOM_FOR_BUFFERS = 272 << 20, // two, since another thread may be asking too
};

static __typeof__(cblas_sgemm) *sgemm;

static bool has_memory_limit;

// OpenBLAS starts a thread for each core that it may use, so it is shown only one.
static void load(void) {
    cpu_set_t allowed;
    cpu_set_t one = {0};
    CPU_SET(sched_getcpu(), &one);
    bool is_narrowed = sched_getaffinity(0, sizeof allowed, &allowed) == 0 &&
                       sched_setaffinity(0, sizeof one, &one) == 0;
    void *library = dlopen("libopenblas.so.0", RTLD_LAZY);
    if (is_narrowed)
        sched_setaffinity(0, sizeof allowed, &allowed);
    struct rlimit limit;
    has_memory_limit = getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
    if (!library)
        g_error("%s. Install OpenBLAS (libopenblas0).", dlerror());
    ((__typeof__(openblas_set_num_threads) *)dlsym(library, "openblas_set_num_threads"))(1);
    sgemm = dlsym(library, "cblas_sgemm");
}

void blas_multiply_windows(struct window out, size_t rows, size_t columns, size_t depth,
                           struct window left, struct window right, float scale, bool accumulate) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    // OpenBLAS waits forever for a buffer that it cannot have. This fails instead.
    if (has_memory_limit)
        g_free(g_malloc(ROOM_FOR_BUFFERS));
    sgemm(CblasRowMajor, left.transposed ? CblasTrans : CblasNoTrans,
          right.transposed ? CblasTrans : CblasNoTrans, (int)rows, (int)columns, (int)depth, scale,
          left.values, (int)MAX(left.stride, 1), right.values, (int)MAX(right.stride, 1),
          accumulate, (float *)out.values, (int)out.stride);
}

struct product {
    float *out;
    size_t rows, columns, depth, slices;
    struct factor left, right;
    bool accumulate;
};

// A slice is a share of the rows or of the columns, whichever are more.
static void multiply_slice(size_t slice, void *context) {
    const struct product *p = context;
    size_t longer = MAX(p->rows, p->columns);
    size_t first = longer * slice / p->slices;
    size_t count = longer * (slice + 1) / p->slices - first;
    bool by_rows = p->rows == longer;
    size_t row = by_rows ? first : 0;
    size_t column = by_rows ? 0 : first;
    struct window left = {p->left.values + row * (p->left.transposed ? 1 : p->depth),
                          p->left.transposed ? p->rows : p->depth, p->left.transposed};
    struct window right = {p->right.values + column * (p->right.transposed ? p->depth : 1),
                           p->right.transposed ? p->depth : p->columns, p->right.transposed};
    blas_multiply_windows((struct window){p->out + row * p->columns + column, p->columns, false},
                          by_rows ? count : p->rows, by_rows ? p->columns : count, p->depth, left,
                          right, 1, p->accumulate);
}

void blas_multiply(float *out, size_t rows, size_t columns, size_t depth, struct factor left,
                   struct factor right, bool accumulate) {
    size_t worth =
        MIN(rows * columns * depth / WORK_FOR_A_THREAD, MAX(rows, columns) / LEAST_SLICE);
    struct product product = {out, rows, columns, depth, 1, left, right, accumulate};
    while (product.slices * 2 <= MIN(worth, MOST_SLICES))
        product.slices *= 2;
    if (product.slices > 1)
        parallel_for(product.slices, multiply_slice, &product);
    else if (rows > 0 && columns > 0)
        multiply_slice(0, &product);
}
