#include "rank/made_rows.h"

#include "base/parallel.h"

enum {
    CLASSES_AT_A_TIME = 64,
    CLASSES_FOR_A_THREAD = 2048
};

struct counting {
    MadeRows *made;
    struct progress *progress;
};

Tensor *made_parent_cells(const MadeRows *made, Tape *tape, const uint32_t *lines, size_t count) {
    Tensor *cells = tape_tensor(tape, made->parents.count, count);
    for (size_t parent = 0; parent < cells->rows; parent++)
        run_cells(&made->spectrum->runs.items[made->parents.items[parent]], lines, count,
                  tensor_row(cells, parent));
    return cells;
}

static void count_block(MadeRows *made, Tape *tape, size_t first, size_t count) {
    const Tensor *cells = made->cells(made, tape, made->classes.lines.items + first, count);
    double *restrict ef = made->ef + first;
    double *restrict nf = made->nf + first;
    for (uint32_t row = 0; row < made->distinct; row++) {
        uint32_t copies = made->count / made->distinct + (row < made->count % made->distinct);
        const float *values = tensor_row(cells, row);
#pragma omp simd
        for (size_t i = 0; i < count; i++) {
            ef[i] += (double)values[i] * copies;
            nf[i] += (values[i] == 0 ? 1.0 : 0.0) * copies;
        }
    }
}

static void count_share(size_t share, void *context) {
    const struct counting *counting = context;
    size_t end = MIN((share + 1) * CLASSES_FOR_A_THREAD, counting->made->classes.lines.count);
    g_autoptr(Tape) tape = tape_new(TAPE_PREDICT);
    for (size_t first = share * CLASSES_FOR_A_THREAD;
         first < end && progress_advance(counting->progress, CLASSES_AT_A_TIME, NULL);
         first += CLASSES_AT_A_TIME) {
        tape_reset(tape, TAPE_PREDICT);
        count_block(counting->made, tape, first, MIN(CLASSES_AT_A_TIME, end - first));
    }
}

bool made_count(MadeRows *made, struct progress *progress, GError **error) {
    size_t classes = made->classes.lines.count;
    made->ef = g_new0(double, classes + 1);
    made->nf = g_new0(double, classes + 1);
    progress_begin(progress, "Making failing rows", classes);
    parallel_for((classes + CLASSES_FOR_A_THREAD - 1) / CLASSES_FOR_A_THREAD, count_share,
                 &(struct counting){made, progress});
    return progress_advance(progress, 0, error);
}

void made_free(MadeRows *made) {
    if (!made)
        return;
    classes_clear(&made->classes);
    VEC_FREE(&made->parents);
    VEC_FREE(&made->losses);
    g_free(made->ef);
    g_free(made->nf);
    g_free(made->shares);
    g_free(made);
}
