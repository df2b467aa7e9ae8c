// GZoltar's matrix: a row for each test, with a cell for each line of the spectra file and then
// the verdict. tests.csv, where there is one, names the rows. Parts of a large file are read side
// by side.
#include "base/files.h"
#include "base/parallel.h"
#include "formats/format.h"
#include "formats/matrix_row.h"

#include <string.h>

// Consecutive columns that are consecutive elements. A line can be in several columns.
struct span {
    uint32_t column, element, length;
};

struct matrix {
    Stream *stream;
    const char *spectra_path;
    size_t columns, elements;
    VEC(struct span) spans;
    size_t part_count;
    struct part *parts;
};

struct part {
    VEC(struct run) runs;
    size_t lines;
    char *problem; // in its last line
    GError *error;
};

static bool recognise(const char *head, size_t length) {
    size_t line = strcspn(head, "\r\n");
    size_t cells = 0;
    if (line == length && line > 1000)
        return strspn(head, "01 \t,;") == line && strpbrk(head, " \t,;");
    return matrix_row_parse(head, line, 0, NULL, &cells) != VERDICT_UNKNOWN && cells > 0;
}

static void find_spans(struct matrix *matrix, const index_vec *columns) {
    matrix->columns = columns->count;
    for (uint32_t column = 0; column < columns->count; column++) {
        uint32_t element = columns->items[column];
        if (column > 0 && element == columns->items[column - 1] + 1)
            VEC_LAST(&matrix->spans)->length++;
        else
            VEC_PUSH(&matrix->spans,
                     (struct span){.column = column, .element = element, .length = 1});
        matrix->elements = MAX(matrix->elements, element + 1);
    }
}

static void copy_span(const struct span *span, const uint64_t *cells, uint64_t *elements) {
    for (uint32_t done = 0; done < span->length;) {
        uint32_t from = span->column + done;
        uint32_t to = span->element + done;
        uint32_t count = MIN(span->length - done, 64 - MAX(from % 64, to % 64));
        elements[to / 64] |= (cells[from / 64] >> (from % 64) & UINT64_MAX >> (64 - count))
                             << (to % 64);
        done += count;
    }
}

static char *describe_problem(const struct matrix *matrix, enum verdict verdict, size_t cells) {
    if (verdict == VERDICT_UNKNOWN)
        return g_strdup_printf("the row is cut off or damaged after %zu of %zu cells; it must end "
                               "in + or -. Copy the file or run GZoltar again.",
                               cells, matrix->columns);
    return g_strdup_printf(
        "the row has %zu cells, but %s lists %zu. Use files from the same run of GZoltar.", cells,
        matrix->spectra_path, matrix->columns);
}

static void read_rows(const struct matrix *matrix, Stream *stream, struct part *part) {
    g_autofree uint64_t *cells = bitset_new(matrix->columns);
    g_autofree uint64_t *elements = bitset_new(matrix->elements);
    size_t length = 0;
    for (const char *line; (line = stream_line(stream, &length));) {
        size_t count = 0;
        struct run run = {.verdict = matrix_row_parse(line, length, matrix->columns, cells, &count),
                          .has_coverage = true};
        if (count == 0 && !line[strspn(line, " \t,;")])
            continue;
        if (run.verdict == VERDICT_UNKNOWN || count != matrix->columns) {
            part->problem = describe_problem(matrix, run.verdict, count);
            break;
        }
        VEC_EACH(span, &matrix->spans)
            copy_span(span, cells, elements);
        memset(cells, 0, bitset_words(matrix->columns) * sizeof *cells);
        run.rows[LAYER_LINE] = row_take(elements, 0, bitset_words(matrix->elements));
        VEC_PUSH(&part->runs, run);
    }
    part->lines = stream_line_number(stream);
    stream_check(stream, &part->error);
}

static void read_part(size_t index, void *context) {
    const struct matrix *matrix = context;
    struct part *part = &matrix->parts[index];
    if (matrix->part_count == 1) {
        read_rows(matrix, matrix->stream, part);
        return;
    }
    g_autoptr(Stream) stream =
        stream_open_part(matrix->stream, index, matrix->part_count, &part->error);
    if (stream)
        read_rows(matrix, stream, part);
}

static void name_run(struct run *run, size_t row, result_vec *tests, struct reading *reading) {
    run->unnamed = row >= tests->count;
    if (run->unnamed) {
        run->name = g_strdup_printf("row %zu", row + 1);
        return;
    }
    struct result *test = &tests->items[row];
    if (test->verdict != run->verdict)
        warn(reading->warnings, "%s disagrees with its tests.csv on a verdict; the matrix counts.",
             stream_path(reading->stream));
    run->name = g_steal_pointer(&test->name);
    run->output = g_steal_pointer(&test->output);
}

// Moves the parts' runs to the coverage, and frees the parts.
static bool gather_parts(struct matrix *matrix, result_vec *tests, struct reading *reading,
                         size_t *rows, GError **error) {
    bool ok = true;
    size_t lines = 0;
    for (struct part *part = matrix->parts; part < matrix->parts + matrix->part_count; part++) {
        lines += part->lines;
        ok &= error_pass(ok ? error : NULL, &part->error);
        if (ok && part->problem)
            ok = fail(error, "%s:%zu: %s", stream_path(matrix->stream), lines, part->problem);
        VEC_EACH(run, &part->runs) {
            name_run(run, (*rows)++, tests, reading);
            builder_add_run(reading->coverage, run);
        }
        VEC_FREE(&part->runs);
        g_free(part->problem);
    }
    return ok;
}

// The input of that format in the matrix's folder, or else the only one beside the only matrix.
static struct input *find_companion(const struct reading *reading, const struct format *format) {
    g_autofree char *folder = g_path_get_dirname(stream_path(reading->stream));
    struct input *elsewhere = NULL;
    size_t others = 0;
    VEC_EACH(input, reading->inputs) {
        others += input->format == format || input->format == &gzoltar_matrix_format;
        if (input->format != format)
            continue;
        g_autofree char *its_folder = g_path_get_dirname(input->path);
        if (strcmp(its_folder, folder) == 0)
            return input;
        elsewhere = input;
    }
    return others == 2 ? elsewhere : NULL;
}

static bool read_matrix(struct reading *reading, GError **error) {
    const char *path = stream_path(reading->stream);
    struct input *spectra = find_companion(reading, &gzoltar_spectra_format);
    struct input *names = find_companion(reading, &gzoltar_tests_format);
    if (!spectra)
        return fail(
            error,
            "%s: the matrix has no spectra file to name its columns. Pass GZoltar's whole folder.",
            path);
    struct reading companions = {.progress = reading->progress, .coverage = reading->coverage};
    bool ok = input_read(spectra, &companions, error) &&
              (!names || input_read(names, &companions, error));
    g_auto(index_vec) columns = companions.columns;
    g_auto(result_vec) tests = companions.results;
    if (!ok)
        return false;

    struct matrix matrix = {.stream = reading->stream,
                            .spectra_path = spectra->path,
                            .part_count = stream_useful_parts(reading->stream)};
    g_autofree struct part *parts = g_new0(struct part, matrix.part_count);
    matrix.parts = parts;
    find_spans(&matrix, &columns);
    parallel_for(matrix.part_count, read_part, &matrix);
    VEC_FREE(&matrix.spans);
    size_t rows = 0;
    if (!gather_parts(&matrix, &tests, reading, &rows, error))
        return false;
    return !names || tests.count == rows ||
           fail(error,
                "%s: has %zu rows, but %s lists %zu tests. One is cut off, or they are from "
                "different runs of GZoltar.",
                path, rows, names->path, tests.count);
}

const struct format gzoltar_matrix_format = {
    .name = "GZoltar matrix", .role = ROLE_MATRIX, .recognise = recognise, .read = read_matrix};
