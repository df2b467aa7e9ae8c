#include "spectrum/builder.h"

#include "base/files.h"

#include <assert.h>
#include <string.h>

enum {
    PAGE_LINES = 16
};

// The elements of some neighbouring lines, so that one search of the hash table serves them all.
struct page {
    uint32_t file, block, detail;
    uint32_t elements[PAGE_LINES]; // an index plus one, or 0
};

struct layer_builder {
    VEC(struct page) pages;
    uint32_t *slots; // open addressing; a page's index plus one
    size_t slot_count;
    uint32_t last_page;

    uint64_t *bits; // the selected run's coverage
    size_t word_count, first_word, end_word;
};

// Coverage of a run that was selected again after others. These are joined at the end, which
// keeps input that is sorted by file, not by test, linear.
struct fragment {
    uint32_t run;
    enum layer layer;
    struct row row;
};

struct builder {
    Spectrum *spectrum;
    struct layer_builder layers[LAYER_COUNT];
    GHashTable *files_by_spelling; // saves normalising a path for each test
    struct names function_keys;
    GHashTable *runs_by_name;
    VEC(struct fragment) fragments;
    uint32_t selected;
    bool overflowed;
};

Builder *builder_new(void) {
    Builder *builder = g_new0(Builder, 1);
    builder->spectrum = g_new0(Spectrum, 1);
    builder->files_by_spelling = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    builder->runs_by_name = g_hash_table_new(g_str_hash, g_str_equal);
    builder->selected = NONE;
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        builder->layers[layer].first_word = SIZE_MAX;
    return builder;
}

void builder_free(Builder *builder) {
    if (!builder)
        return;
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        g_free(builder->layers[layer].slots);
        VEC_FREE(&builder->layers[layer].pages);
        g_free(builder->layers[layer].bits);
    }
    VEC_EACH(fragment, &builder->fragments)
        row_clear(&fragment->row);
    VEC_FREE(&builder->fragments);
    g_hash_table_unref(builder->files_by_spelling);
    g_hash_table_unref(builder->runs_by_name);
    names_clear(&builder->function_keys);
    spectrum_free(builder->spectrum);
    g_free(builder);
}

uint32_t builder_file(Builder *builder, const char *path) {
    void *known = NULL;
    if (g_hash_table_lookup_extended(builder->files_by_spelling, path, NULL, &known))
        return GPOINTER_TO_UINT(known);
    g_autofree char *normal = path_normalise(path);
    uint32_t file = names_add(&builder->spectrum->files, normal);
    g_hash_table_insert(builder->files_by_spelling, g_strdup(path), GUINT_TO_POINTER(file));
    return file;
}

static bool is_page(const struct page *page, uint32_t file, uint32_t block, uint32_t detail) {
    return page->block == block && page->file == file && page->detail == detail;
}

static uint32_t *find_slot(const struct layer_builder *layer, uint32_t file, uint32_t block,
                           uint32_t detail) {
    for (size_t slot = bits_mix(bits_mix((uint64_t)file << 32 | block) + detail);; slot++) {
        uint32_t *found = &layer->slots[slot & (layer->slot_count - 1)];
        if (*found == 0 || is_page(&layer->pages.items[*found - 1], file, block, detail))
            return found;
    }
}

static void turn_to_page(struct layer_builder *layer, uint32_t file, uint32_t block,
                         uint32_t detail) {
    if (layer->pages.count * 2 >= layer->slot_count) {
        g_free(layer->slots);
        layer->slot_count = MAX(256, layer->slot_count * 2);
        layer->slots = g_new0(uint32_t, layer->slot_count);
        VEC_EACH(page, &layer->pages)
            *find_slot(layer, page->file, page->block, page->detail) =
                (uint32_t)(page - layer->pages.items) + 1;
    }
    uint32_t *slot = find_slot(layer, file, block, detail);
    if (*slot == 0) {
        VEC_PUSH(&layer->pages, (struct page){.file = file, .block = block, .detail = detail});
        *slot = (uint32_t)layer->pages.count;
    }
    layer->last_page = *slot - 1;
}

// Returns the new element's index plus one.
static uint32_t add_element(Builder *builder, enum layer layer, struct element element) {
    struct layer_builder *index = &builder->layers[layer];
    element_vec *elements = &builder->spectrum->elements[layer];
    if (elements->count == index->word_count * 64) {
        size_t added = MAX(16, index->word_count);
        index->bits = g_renew(uint64_t, index->bits, index->word_count + added);
        memset(index->bits + index->word_count, 0, added * sizeof(uint64_t));
        index->word_count += added;
    }
    VEC_PUSH(elements, element);
    builder->overflowed |= elements->count > SPECTRUM_MAX_ELEMENTS;
    return (uint32_t)elements->count;
}

uint32_t builder_element(Builder *builder, enum layer layer, uint32_t file, uint32_t line,
                         uint32_t detail) {
    struct layer_builder *index = &builder->layers[layer];
    if (builder->overflowed && index->pages.count > 0)
        return 0;
    if (index->pages.count == 0 ||
        !is_page(&index->pages.items[index->last_page], file, line / PAGE_LINES, detail))
        turn_to_page(index, file, line / PAGE_LINES, detail);
    assert(index->pages.items);
    uint32_t *known = &index->pages.items[index->last_page].elements[line % PAGE_LINES];
    if (*known == 0)
        *known = add_element(
            builder, layer,
            (struct element){.file = file, .line = line, .detail = detail, .function = NONE});
    return *known - 1;
}

uint32_t builder_function(Builder *builder, uint32_t file, const char *name, uint32_t first_line,
                          uint32_t last_line) {
    g_autofree char *key = g_strdup_printf("%u:%u:%s", file, first_line, name);
    uint32_t function = names_add(&builder->function_keys, key);
    if (function == builder->spectrum->functions.count)
        VEC_PUSH(&builder->spectrum->functions, (struct function){.name = g_strdup(name),
                                                                  .file = file,
                                                                  .first_line = first_line,
                                                                  .last_line = last_line});
    return function;
}

void builder_set_function(Builder *builder, uint32_t line_element, uint32_t function) {
    struct element *element = &builder->spectrum->elements[LAYER_LINE].items[line_element];
    if (element->function == NONE)
        element->function = function;
}

void builder_cover(Builder *builder, enum layer layer, uint32_t element) {
    struct layer_builder *index = &builder->layers[layer];
    bitset_add(index->bits, element);
    index->first_word = MIN(index->first_word, element / 64);
    index->end_word = MAX(index->end_word, element / 64 + 1);
}

void builder_record(Builder *builder, enum layer layer, uint32_t file, uint32_t line,
                    uint32_t detail, bool hit) {
    if (line == 0)
        return;
    uint32_t element = builder_element(builder, layer, file, line, detail);
    if (hit)
        builder_cover(builder, layer, element);
}

static struct row take_row(Builder *builder, enum layer layer) {
    struct layer_builder *index = &builder->layers[layer];
    struct row row = row_take(index->bits, index->first_word, index->end_word);
    index->first_word = SIZE_MAX;
    index->end_word = 0;
    return row;
}

static void give_row(Builder *builder, uint32_t run, enum layer layer, struct row row) {
    if (run == NONE || row.length == 0)
        row_clear(&row);
    else if (builder->spectrum->runs.items[run].rows[layer].length == 0)
        builder->spectrum->runs.items[run].rows[layer] = row;
    else
        VEC_PUSH(&builder->fragments, (struct fragment){.run = run, .layer = layer, .row = row});
}

void builder_select_run(Builder *builder, const char *name) {
    uint32_t run =
        name ? GPOINTER_TO_UINT(g_hash_table_lookup(builder->runs_by_name, name)) - 1 : NONE;
    if (run != NONE && run == builder->selected)
        return;
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        give_row(builder, builder->selected, layer, take_row(builder, layer));
    if (name && run == NONE) {
        run = (uint32_t)builder->spectrum->runs.count;
        char *copy = g_strdup(name);
        VEC_PUSH(&builder->spectrum->runs, (struct run){.name = copy, .has_coverage = true});
        g_hash_table_insert(builder->runs_by_name, copy, GUINT_TO_POINTER(run + 1));
    }
    builder->selected = run;
}

struct run *builder_find_run(const Builder *builder, const char *name) {
    uint32_t run = GPOINTER_TO_UINT(g_hash_table_lookup(builder->runs_by_name, name));
    return run ? &builder->spectrum->runs.items[run - 1] : NULL;
}

struct run *builder_selected_run(const Builder *builder) {
    return builder->selected == NONE ? NULL : &builder->spectrum->runs.items[builder->selected];
}

void builder_add_run(Builder *builder, struct run *run) {
    VEC_PUSH(&builder->spectrum->runs, *run);
    g_hash_table_replace(builder->runs_by_name, run->name,
                         GUINT_TO_POINTER(builder->spectrum->runs.count));
    *run = (struct run){0};
}

// Covers the row's members, through `map` unless that is NULL, and frees the row.
static void cover_row(Builder *builder, enum layer layer, struct row *row, const uint32_t *map) {
    g_auto(index_vec) members = {0};
    row_members(row, &members);
    VEC_EACH(member, &members)
        builder_cover(builder, layer, map ? map[*member] : *member);
    row_clear(row);
}

// Adds the other spectrum's elements, and maps their indices to ours. NULL when none moves.
static uint32_t *absorb_elements(Builder *builder, const Spectrum *other, enum layer layer,
                                 const index_vec *files, const index_vec *functions) {
    const element_vec *elements = &other->elements[layer];
    uint32_t *map = g_new(uint32_t, elements->count);
    bool moved = false;
    for (uint32_t i = 0; i < elements->count; i++) {
        const struct element *element = &elements->items[i];
        assert(element->file < files->count &&
               (element->function == NONE || element->function < functions->count));
        map[i] = builder_element(builder, layer, files->items[element->file], element->line,
                                 element->detail);
        if (element->function != NONE)
            builder_set_function(builder, map[i], functions->items[element->function]);
        moved |= map[i] != i;
    }
    if (!moved)
        g_clear_pointer(&map, g_free);
    return map;
}

void builder_absorb(Builder *builder, Spectrum *other, char *const *paths, bool join_runs) {
    g_auto(index_vec) files = {0};
    g_auto(index_vec) functions = {0};
    for (uint32_t file = 0; file < spectrum_file_count(other); file++)
        VEC_PUSH(&files, builder_file(builder, paths ? paths[file] : spectrum_path(other, file)));
    VEC_EACH(function, &other->functions)
        VEC_PUSH(&functions, builder_function(builder, files.items[function->file], function->name,
                                              function->first_line, function->last_line));

    builder_select_run(builder, NULL);
    for (int layer = 0; layer < LAYER_COUNT; layer++) {
        g_autofree uint32_t *map = absorb_elements(builder, other, layer, &files, &functions);
        for (size_t i = 0; map && i < other->runs.count; i++) {
            cover_row(builder, layer, &other->runs.items[i].rows[layer], map);
            other->runs.items[i].rows[layer] = take_row(builder, layer);
        }
    }
    VEC_EACH(run, &other->runs) {
        if (!join_runs || run->verdict != VERDICT_UNKNOWN) {
            builder_add_run(builder, run);
            continue;
        }
        builder_select_run(builder, run->name);
        for (int layer = 0; layer < LAYER_COUNT; layer++) {
            give_row(builder, builder->selected, layer, run->rows[layer]);
            run->rows[layer] = (struct row){0};
        }
    }
    builder_select_run(builder, NULL);
    spectrum_free(other);
}

bool builder_check(const Builder *builder, const char *path, GError **error) {
    return !builder->overflowed ||
           fail(error,
                "%s: has more than the limit of %d lines or branches. Measure fewer source files.",
                path, SPECTRUM_MAX_ELEMENTS);
}

static int compare_fragments(const void *left, const void *right) {
    const struct fragment *a = left;
    const struct fragment *b = right;
    return a->run != b->run ? ORDER(a->run, b->run) : ORDER(a->layer, b->layer);
}

const Spectrum *builder_peek(Builder *builder) {
    builder_select_run(builder, NULL);
    VEC_SORT(&builder->fragments, compare_fragments);
    VEC_EACH(fragment, &builder->fragments) {
        cover_row(builder, fragment->layer, &fragment->row, NULL);
        if (fragment != VEC_LAST(&builder->fragments) &&
            compare_fragments(fragment, fragment + 1) == 0)
            continue;
        struct row *row = &builder->spectrum->runs.items[fragment->run].rows[fragment->layer];
        cover_row(builder, fragment->layer, row, NULL);
        *row = take_row(builder, fragment->layer);
    }
    builder->fragments.count = 0;
    return builder->spectrum;
}

Spectrum *builder_finish(Builder *builder) {
    builder_peek(builder);
    return g_steal_pointer(&builder->spectrum);
}

Spectrum *spectrum_rename_files(Spectrum *spectrum, char *const *paths) {
    struct names renamed = {0};
    for (size_t file = 0; file < spectrum_file_count(spectrum); file++)
        names_add(&renamed, paths[file]);
    if (renamed.strings.count == spectrum_file_count(spectrum)) {
        names_clear(&spectrum->files);
        spectrum->files = renamed;
        return spectrum;
    }
    names_clear(&renamed);
    g_autoptr(Builder) builder = builder_new();
    builder_absorb(builder, spectrum, paths, false);
    return builder_finish(builder);
}
