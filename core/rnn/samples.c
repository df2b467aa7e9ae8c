#include "rnn/samples.h"

#include "base/files.h"
#include "base/sheet.h"
#include "base/stream.h"
#include "base/text.h"

#include <csv.h>

void samples_clear(Samples *samples) {
    VEC_EACH(sample, &samples->all) {
        VEC_FREE(&sample->tokens);
        VEC_FREE(&sample->clusters);
    }
    VEC_FREE(&samples->all);
    names_clear(&samples->words);
}

void samples_add(Samples *samples, const char *text, uint32_t label) {
    struct sample sample = {.label = label};
    for (const char *at = text, *end = text + strlen(text);
         *(at += strspn(at, samples->by_character ? "\t\r\n" : " \t\r\n"));) {
        const char *start = at;
        if (samples->by_character)
            text_next(&at, end);
        else
            at += strcspn(at, " \t\r\n");
        g_autofree char *token = g_strndup(start, (size_t)(at - start));
        VEC_PUSH(&sample.tokens, names_add(&samples->words, token));
    }
    samples->classes = MAX(samples->classes, label + 1);
    VEC_PUSH(&samples->all, sample);
}

char *sample_text(const Samples *samples, const struct sample *sample) {
    GString *text = g_string_new(NULL);
    VEC_EACH(token, &sample->tokens)
        g_string_append(g_string_append(text, text->len && !samples->by_character ? " " : ""),
                        samples->words.strings.items[*token]);
    return g_string_free(text, false);
}

static GPtrArray *distinct_cells(const GPtrArray *rows, unsigned first, uint32_t column) {
    g_auto(Names) seen = {0};
    GPtrArray *cells = strings_new();
    for (unsigned i = first; i < rows->len && cells->len <= MOST_CLASSES; i++) {
        const char *cell = ((char **)rows->pdata[i])[column];
        if (*cell && names_add(&seen, cell) == cells->len)
            g_ptr_array_add(cells, g_strdup(cell));
    }
    strings_sort(cells);
    return cells;
}

// Labels that are all small numbers are those classes. Any others are numbered in sorted order.
static void add_rows(Samples *samples, const GPtrArray *rows, unsigned first,
                     const uint32_t columns[3], GPtrArray *labels) {
    bool are_numbers = true;
    for (unsigned i = 0; i < labels->len; i++)
        are_numbers &=
            g_ascii_string_to_unsigned(labels->pdata[i], 10, 0, MOST_CLASSES, NULL, NULL);
    for (unsigned i = first; i < rows->len; i++) {
        char **row = rows->pdata[i];
        unsigned label = NONE;
        if (g_ptr_array_find_with_equal_func(labels, row[columns[0]], g_str_equal, &label) &&
            are_numbers)
            label = (unsigned)g_ascii_strtoull(row[columns[0]], NULL, 10);
        samples_add(samples, row[columns[1]], label);
        VEC_LAST(&samples->all)->is_for_training =
            columns[2] != NONE && text_after(row[columns[2]], "train");
    }
}

// Among numbers, a label such as "n/a" would become a class of its own.
static bool check_labels(const GPtrArray *labels, const char *path, GError **error) {
    const char *examples[2] = {0};
    for (unsigned i = 0; i < labels->len; i++)
        examples[g_regex_match_simple("^-?[0-9.]+$", labels->pdata[i], G_REGEX_RAW, 0)] =
            labels->pdata[i];
    if (labels->len > MOST_CLASSES)
        return fail(error, "%s: has more than %d different labels. Check which column is which.",
                    path, MOST_CLASSES);
    return !examples[0] || !examples[1] ||
           fail(error,
                "%s: has the label \"%s\" among numbers. Leave an unknown label empty, and head "
                "the columns \"label\" and \"text\".",
                path, examples[0]);
}

static bool read_labelled(Samples *samples, const char *path, GError **error) {
    g_autoptr(GPtrArray) rows = sheet_read(path, error);
    if (!rows || rows->len == 0)
        return rows != NULL;
    char **heading = rows->pdata[0];
    for (unsigned i = 0; i < rows->len; i++)
        if (g_strv_length(rows->pdata[i]) != MAX(g_strv_length(heading), 2))
            return fail(error,
                        "%s: row %u has %u cells. Each needs a label and a text, in as many cells "
                        "as the first; or name a file for each class.",
                        path, i + 1, g_strv_length(rows->pdata[i]));
    uint32_t columns[] = {sheet_column(heading, "label class target"),
                          sheet_column(heading, "text sentence review tokens"),
                          sheet_column(heading, "split")};
    unsigned first = columns[0] != NONE && columns[1] != NONE;
    if (!first && heading[2] && (*heading[2] || heading[3]))
        return fail(error,
                    "%s:1: has more than two columns. Name two of them \"label\" and \"text\".",
                    path);
    g_autoptr(GPtrArray) labels = distinct_cells(rows, first, first ? columns[0] : 0);
    g_autoptr(GPtrArray) others = distinct_cells(rows, first, 1);
    bool is_swapped = !first && others->len < labels->len;
    if (!check_labels(is_swapped ? others : labels, path, error))
        return false;
    add_rows(samples, rows, first, first ? columns : (uint32_t[]){is_swapped, !is_swapped, NONE},
             is_swapped ? others : labels);
    return true;
}

static bool read_class(Samples *samples, const char *path, uint32_t label, GError **error) {
    g_autoptr(Stream) stream = stream_open(path, NULL, error);
    for (const char *line; stream && (line = stream_line(stream, NULL));)
        if (*text_skip_space(line))
            samples_add(samples, line, label);
    return stream && stream_check(stream, error);
}

bool samples_read(Samples *samples, char *const *paths, GError **error) {
    for (uint32_t i = 0; paths[i]; i++)
        if (!(paths[1] ? read_class(samples, paths[i], i, error)
                       : read_labelled(samples, paths[0], error)))
            return false;
    VEC_EACH(sample, &samples->all)
        if (sample->tokens.count == 0 || sample->tokens.count > MOST_TOKENS)
            return fail(error, "%s: sample %td has %zu tokens. Each needs from 1 to %d.", paths[0],
                        sample - samples->all.items + 1, sample->tokens.count, MOST_TOKENS);
    return samples->all.count > 0 ||
           fail(error, "%s: has no samples. Write a label and a text on each line.", paths[0]);
}

static void write_samples(FILE *file, const void *context) {
    const Samples *samples = context;
    fputs("label,split,text\n", file);
    VEC_EACH(sample, &samples->all) {
        g_autofree char *text = sample_text(samples, sample);
        if (sample->label != NONE)
            fprintf(file, "%u", sample->label);
        fprintf(file, ",%s,", sample->is_for_training ? "train" : "test");
        csv_fwrite(file, text, strlen(text));
        putc('\n', file);
    }
}

bool samples_write(const Samples *samples, const char *path, GError **error) {
    return file_write(path, write_samples, samples, error);
}
