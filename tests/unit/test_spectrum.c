#include "formats/matrix_row.h"
#include "rank/evidence.h"
#include "tests/unit/support.h"

#include <string.h>

static void rows_agree_with_plain_arrays(void **state) {
    enum {
        ELEMENTS = 700,
        ROWS = 900
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autofree uint64_t *bits = bitset_new(ELEMENTS);
    g_auto(index_vec) members = {0};
    struct row rows[ROWS];
    const struct row *pointers[ROWS];
    uint32_t expected[ELEMENTS] = {0};
    size_t in_word_form = 0;
    for (size_t r = 0; r < ROWS; r++) {
        bool plain[ELEMENTS];
        uint32_t density = (uint32_t[]){0, 1, 50, 100}[r % 4];
        size_t size = 0;
        for (uint32_t e = 0; e < ELEMENTS; e++) {
            plain[e] = pick(random, 100) < density;
            expected[e] += plain[e];
            size += plain[e];
            if (plain[e])
                bitset_add(bits, e);
        }
        rows[r] = row_take(bits, 0, bitset_words(ELEMENTS));
        pointers[r] = &rows[r];
        in_word_form += rows[r].words != NULL;
        for (uint32_t e = 0; e < ELEMENTS; e++)
            assert_int_equal(row_has(&rows[r], e), plain[e]);
        row_members(&rows[r], &members);
        assert_int_equal(members.count, size);
        VEC_EACH(member, &members)
            assert_true(plain[*member]);
    }
    assert_int_equal(in_word_form, ROWS / 2);
    uint32_t counts[ELEMENTS] = {0};
    rows_count(pointers, ROWS, counts, ELEMENTS);
    assert_memory_equal(counts, expected, sizeof counts);
    for (size_t r = 0; r < ROWS; r++)
        row_clear(&rows[r]);
}

static void coverage_in_any_order_builds_the_same_spectrum(void **state) {
    enum {
        RUNS = 5,
        FILES = 3,
        LINES = 400
    };
    static const char *const spellings[] = {"%u.c", "./%u.c", "x\\..\\%u.c"};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(Builder) whole = builder_new();
    bool expected[RUNS][FILES][LINES + 1] = {0};
    for (int part = 0; part < 3; part++) {
        g_autoptr(Builder) builder = builder_new();
        for (int i = 0; i < 900; i++) {
            uint32_t run = pick(random, RUNS);
            uint32_t file = pick(random, FILES);
            uint32_t line = 1 + pick(random, LINES);
            bool hit = pick(random, 2);
            g_autofree char *path = g_strdup_printf(spellings[pick(random, 3)], file);
            builder_select_run(builder, (char[]){(char)('0' + run), '\0'});
            builder_record(builder, LAYER_LINE, builder_file(builder, path), line, 0, hit);
            expected[run][file][line] |= hit;
        }
        builder_absorb(whole, builder_finish(builder), NULL, true);
    }
    g_autoptr(Spectrum) spectrum = builder_finish(whole);
    assert_int_equal(spectrum->runs.count, RUNS);
    assert_int_equal(spectrum_file_count(spectrum), FILES);
    VEC_EACH(run, &spectrum->runs)
        for (uint32_t e = 0; e < spectrum_line_count(spectrum); e++) {
            const struct element *line = spectrum_line(spectrum, e);
            assert_int_equal(row_has(&run->rows[LAYER_LINE], e),
                             expected[run->name[0] - '0']
                                     [spectrum_path(spectrum, line->file)[0] - '0'][line->line]);
        }
}

static void packed_matrix_rows_agree_with_their_text(void **state) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int trial = 0; trial < 300; trial++) {
        size_t columns = 1 + pick(random, 400);
        size_t irregular = trial % 2 ? pick(random, (uint32_t)columns) : SIZE_MAX;
        g_autofree uint64_t *expected = bitset_new(columns);
        g_autofree uint64_t *bits = bitset_new(columns);
        g_autoptr(GString) line = g_string_new(NULL);
        for (size_t cell = 0; cell < columns; cell++) {
            if (pick(random, 2))
                bitset_add(expected, cell);
            g_string_append_printf(line, "%d%s", bitset_has(expected, cell),
                                   cell == irregular ? "\t " : " ");
        }
        g_string_append_c(line, '-');
        size_t cells = 0;
        assert_int_equal(matrix_row_parse(line->str, line->len, columns, bits, &cells),
                         VERDICT_FAILED);
        assert_int_equal(cells, columns);
        assert_memory_equal(bits, expected, bitset_words(columns) * sizeof *bits);
        line->str[pick(random, (uint32_t)line->len)] = 'x';
        assert_int_equal(matrix_row_parse(line->str, line->len, columns, bits, &cells),
                         VERDICT_UNKNOWN);
    }
}

static void recounting_equals_counting_afresh(void **state) {
    g_autoptr(Spectrum) spectrum =
        spectrum_of((const char *[]){"1101-", "0111-", "1100+", "1010+", "0001+", NULL});
    g_autoptr(Evidence) evidence = evidence_new(spectrum, NULL, NULL);
    assert_memory_equal(evidence->ef, ((uint32_t[]){1, 2, 1, 2}), 4 * sizeof(uint32_t));
    for (uint64_t excluded = 0; excluded < 32; excluded++) {
        g_autoptr(Evidence) earlier = evidence;
        g_autoptr(Evidence) afresh = evidence_new(spectrum, &excluded, NULL);
        evidence = evidence_new(spectrum, &excluded, earlier);
        assert_int_equal(evidence->failed + evidence->passed, 5 - __builtin_popcountll(excluded));
        assert_memory_equal(evidence->ef, afresh->ef, 4 * sizeof(uint32_t));
        assert_memory_equal(evidence->ep, afresh->ep, 4 * sizeof(uint32_t));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_agree_with_plain_arrays),
        cmocka_unit_test(coverage_in_any_order_builds_the_same_spectrum),
        cmocka_unit_test(packed_matrix_rows_agree_with_their_text),
        cmocka_unit_test(recounting_equals_counting_afresh),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
