#include "spectrum/spectrum.h"

#include <string.h>

void run_clear(struct run *run) {
    g_free(run->name);
    g_free(run->output);
    g_free(run->origin);
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        row_clear(&run->rows[layer]);
}

const char *verdict_name(enum verdict verdict) {
    static const char *const names[VERDICT_COUNT] = {"unknown", "passed", "failed", "skipped"};
    return names[verdict];
}

enum verdict verdict_named(const char *name) {
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (g_strcmp0(name, verdict_name(verdict)) == 0)
            return verdict;
    return VERDICT_UNKNOWN;
}

void spectrum_free(Spectrum *spectrum) {
    if (!spectrum)
        return;
    names_clear(&spectrum->files);
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        VEC_FREE(&spectrum->elements[layer]);
    VEC_EACH(function, &spectrum->functions)
        g_free(function->name);
    VEC_FREE(&spectrum->functions);
    VEC_EACH(run, &spectrum->runs)
        run_clear(run);
    VEC_FREE(&spectrum->runs);
    g_free(spectrum);
}

static int compare_files(const void *left, const void *right, void *spectrum) {
    return strcmp(spectrum_path(spectrum, *(const uint32_t *)left),
                  spectrum_path(spectrum, *(const uint32_t *)right));
}

static int compare_places(const void *left, const void *right, void *elements) {
    const struct element *a = (struct element *)elements + *(const uint32_t *)left;
    const struct element *b = (struct element *)elements + *(const uint32_t *)right;
    return a->line != b->line ? ORDER(a->line, b->line) : ORDER(a->detail, b->detail);
}

struct place_order place_order_new(const Spectrum *spectrum, enum layer layer) {
    const element_vec *elements = &spectrum->elements[layer];
    size_t file_count = spectrum_file_count(spectrum);
    struct place_order order = {
        .elements = g_new(uint32_t, elements->count + 1),
        .file_start = g_new0(uint32_t, file_count + 1),
        .file_end = g_new0(uint32_t, file_count + 1),
    };
    g_autofree uint32_t *files = g_new(uint32_t, file_count + 1);
    for (uint32_t file = 0; file < file_count; file++)
        files[file] = file;
    qsort_r(files, file_count, sizeof *files, compare_files, (void *)spectrum);

    VEC_EACH(element, elements)
        order.file_end[element->file]++;
    for (uint32_t i = 0, start = 0; i < file_count; i++) {
        order.file_start[files[i]] = start;
        start += order.file_end[files[i]];
        order.file_end[files[i]] = order.file_start[files[i]];
    }
    for (uint32_t element = 0; element < elements->count; element++)
        order.elements[order.file_end[elements->items[element].file]++] = element;
    for (uint32_t file = 0; file < file_count; file++)
        qsort_r(order.elements + order.file_start[file],
                order.file_end[file] - order.file_start[file], sizeof(uint32_t), compare_places,
                elements->items);
    return order;
}

const uint32_t *place_order_range(const struct place_order *order, const Spectrum *spectrum,
                                  enum layer layer, uint32_t file, uint32_t line, size_t *count) {
    const struct element *elements = spectrum->elements[layer].items;
    uint32_t low = order->file_start[file];
    for (uint32_t high = order->file_end[file]; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (elements[order->elements[middle]].line < line)
            low = middle + 1;
        else
            high = middle;
    }
    for (*count = 0; low + *count < order->file_end[file] &&
                     elements[order->elements[low + *count]].line == line;)
        ++*count;
    return order->elements + low;
}

uint32_t place_order_find(const struct place_order *lines, const Spectrum *spectrum, uint32_t file,
                          uint32_t line) {
    size_t count = 0;
    const uint32_t *found = place_order_range(lines, spectrum, LAYER_LINE, file, line, &count);
    return count > 0 ? *found : NONE;
}

void place_order_clear(struct place_order *order) {
    g_free(order->elements);
    g_free(order->file_start);
    g_free(order->file_end);
}

// Outer functions come before those inside them.
static int compare_functions(const void *left, const void *right, void *functions) {
    const struct function *a = (struct function *)functions + *(const uint32_t *)left;
    const struct function *b = (struct function *)functions + *(const uint32_t *)right;
    if (a->first_line != b->first_line)
        return ORDER(a->first_line, b->first_line);
    return a->last_line != b->last_line ? ORDER(b->last_line, a->last_line)
                                        : strcmp(b->name, a->name);
}

void spectrum_assign_functions(Spectrum *spectrum, const struct place_order *lines, uint32_t file,
                               const index_vec *functions) {
    if (functions->count == 0)
        return;
    struct function *all = spectrum->functions.items;
    qsort_r(functions->items, functions->count, sizeof(uint32_t), compare_functions, all);
    g_auto(index_vec) open = {0};
    size_t next = 0;
    for (uint32_t i = lines->file_start[file]; i < lines->file_end[file]; i++) {
        struct element *element = &spectrum->elements[LAYER_LINE].items[lines->elements[i]];
        for (; next < functions->count && all[functions->items[next]].first_line <= element->line;
             next++)
            if (all[functions->items[next]].first_line > 0)
                VEC_PUSH(&open, functions->items[next]);
        while (open.count > 0 && all[*VEC_LAST(&open)].last_line > 0 &&
               all[*VEC_LAST(&open)].last_line < element->line)
            open.count--;
        if (element->function == NONE && open.count > 0)
            element->function = *VEC_LAST(&open);
    }
}

index_vec *spectrum_functions_by_file(const Spectrum *spectrum) {
    index_vec *by_file = g_new0(index_vec, spectrum_file_count(spectrum) + 1);
    for (uint32_t function = 0; function < spectrum->functions.count; function++)
        VEC_PUSH(&by_file[spectrum->functions.items[function].file], function);
    return by_file;
}

void spectrum_functions_free(const Spectrum *spectrum, index_vec *by_file) {
    for (size_t file = 0; file < spectrum_file_count(spectrum); file++)
        VEC_FREE(&by_file[file]);
    g_free(by_file);
}
