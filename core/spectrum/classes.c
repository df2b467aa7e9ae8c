// A column is known by the sum of a random 64-bit number for each run in it. Among 16 million
// different columns, the chance that any two collide is below 1 in 100,000.
#include "spectrum/classes.h"

#include "base/random.h"

bool classes_find(Classes *classes, const Spectrum *spectrum, const index_vec *runs,
                  struct progress *progress, GError **error) {
    size_t count = spectrum_line_count(spectrum);
    g_autofree uint64_t *sums = g_new0(uint64_t, count + 1);
    g_auto(index_vec) members = {0};
    struct random random = {0};
    VEC_EACH(run, runs) {
        uint64_t number = random_bits(&random);
        row_members(&spectrum->runs.items[*run].rows[LAYER_LINE], &members);
        VEC_EACH(line, &members)
            sums[*line] += number;
        if (!progress_advance(progress, 0, error))
            return false;
    }
    *classes = (Classes){.of = g_new(uint32_t, count + 1)};
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_int64_hash, g_int64_equal);
    struct place_order order = place_order_new(spectrum, LAYER_LINE);
    for (size_t i = 0; i < count; i++) {
        uint32_t line = order.elements[i];
        const uint64_t *first = g_hash_table_lookup(numbers, &sums[line]);
        classes->of[line] = first ? classes->of[first - sums] : (uint32_t)classes->lines.count;
        if (!first) {
            g_hash_table_add(numbers, &sums[line]);
            VEC_PUSH(&classes->lines, line);
        }
    }
    place_order_clear(&order);
    return true;
}

void classes_clear(Classes *classes) {
    g_clear_pointer(&classes->of, g_free);
    VEC_FREE(&classes->lines);
}

void run_cells(const struct run *run, const uint32_t *lines, size_t count, float *cells) {
    for (size_t i = 0; i < count; i++)
        cells[i] = row_has(&run->rows[LAYER_LINE], lines[i]);
}
