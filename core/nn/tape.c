#include "nn/step.h"

#include "base/vec.h"

#include <sys/mman.h>

enum {
    ALIGNMENT = 64,
    LEAST_BLOCK = 1 << 20,
    HUGE_PAGE = 2 << 20,
};

struct block {
    char *bytes;
    size_t size;
};

// Blocks outlive a reset, so a training loop asks the system for memory only in its first turn.
struct tape {
    enum tape_mode mode;
    VEC(struct step) steps;
    VEC(struct block) blocks;
    size_t block, used;
};

Tape *tape_new(enum tape_mode mode) {
    Tape *tape = g_new0(Tape, 1);
    tape->mode = mode;
    return tape;
}

void tape_reset(Tape *tape, enum tape_mode mode) {
    tape->mode = mode;
    tape->steps.count = tape->block = tape->used = 0;
}

void tape_free(Tape *tape) {
    if (!tape)
        return;
    VEC_EACH(block, &tape->blocks)
        g_aligned_free(block->bytes);
    VEC_FREE(&tape->blocks);
    VEC_FREE(&tape->steps);
    g_free(tape);
}

bool tape_is_learning(const Tape *tape) {
    return tape->mode == TAPE_LEARN;
}

void *tape_alloc(Tape *tape, size_t size) {
    size = (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    for (;; tape->block++, tape->used = 0) {
        if (tape->block == tape->blocks.count) {
            size_t least = tape->block ? VEC_LAST(&tape->blocks)->size * 3 / 2 : LEAST_BLOCK;
            size_t whole = MAX(size, least);
            VEC_PUSH(
                &tape->blocks,
                (struct block){g_aligned_alloc(1, whole, whole > HUGE_PAGE ? HUGE_PAGE : ALIGNMENT),
                               whole});
            if (whole > HUGE_PAGE)
                madvise(VEC_LAST(&tape->blocks)->bytes, whole, MADV_HUGEPAGE);
        }
        const struct block *block = &tape->blocks.items[tape->block];
        if (tape->used + size <= block->size) {
            tape->used += size;
            return block->bytes + tape->used - size;
        }
    }
}

Tensor *tape_view(Tape *tape, size_t rows, size_t columns, const float *values) {
    Tensor *tensor = tape_alloc(tape, sizeof *tensor);
    *tensor = (Tensor){.rows = rows, .columns = columns, .values = (float *)values};
    return tensor;
}

Tensor *tape_tensor(Tape *tape, size_t rows, size_t columns) {
    return tape_view(tape, rows, columns, tape_alloc(tape, rows * columns * sizeof(float)));
}

Tensor *tape_filled(Tape *tape, size_t rows, size_t columns, float value) {
    Tensor *tensor = tape_tensor(tape, rows, columns);
    for (size_t i = 0; i < rows * columns; i++)
        tensor->values[i] = value;
    return tensor;
}

Tensor *tape_record(Tape *tape, size_t rows, size_t columns, struct step step) {
    step.out = tape_tensor(tape, rows, columns);
    if (tape_is_learning(tape) &&
        (step.first->gradients || (step.second && step.second->gradients) ||
         (step.third && step.third->gradients))) {
        size_t size = rows * columns * sizeof(float);
        step.out->gradients = memset(tape_alloc(tape, size), 0, size);
        VEC_PUSH(&tape->steps, step);
    }
    return step.out;
}

void tape_backward(Tape *tape, const Tensor *loss) {
    for (size_t i = 0; loss->gradients && i < tensor_size(loss); i++)
        loss->gradients[i] = 1;
    for (; tape->steps.count > 0; tape->steps.count--)
        VEC_LAST(&tape->steps)->backward(VEC_LAST(&tape->steps));
}
