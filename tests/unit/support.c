#include "tests/unit/support.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

bool is_near(double actual, double expected, double tolerance) {
    if (fabs(actual - expected) <= tolerance)
        return true;
    print_error("%.12g is not within %g of %.12g\n", actual, tolerance, expected);
    return false;
}

uint32_t pick(GRand *random, uint32_t limit) {
    return (uint32_t)g_rand_int_range(random, 0, (int)limit);
}

Spectrum *spectrum_of(const char *const *rows) {
    g_autoptr(Builder) builder = builder_new();
    uint32_t file = builder_file(builder, "a.c");
    for (size_t row = 0; rows[row]; row++) {
        g_autofree char *name = g_strdup_printf("t%zu", row + 1);
        builder_select_run(builder, name);
        for (uint32_t line = 1; rows[row][line]; line++)
            builder_record(builder, LAYER_LINE, file, line, 0, rows[row][line - 1] == '1');
    }
    Spectrum *spectrum = builder_finish(builder);
    for (size_t row = 0; rows[row]; row++)
        spectrum->runs.items[row].verdict =
            strchr(rows[row], '+') ? VERDICT_PASSED : VERDICT_FAILED;
    return spectrum;
}

index_vec all_lines(const Spectrum *spectrum) {
    index_vec lines = {0};
    for (uint32_t line = 0; line < spectrum_line_count(spectrum); line++)
        VEC_PUSH(&lines, line);
    return lines;
}

char *temporary_file(const char *bytes, size_t length) {
    char *path = NULL;
    int descriptor = g_file_open_tmp("hotline-XXXXXX", &path, NULL);
    assert_int_equal(write(descriptor, bytes, length), length);
    close(descriptor);
    return path;
}
