// Writes coverage.info, with a TN: section for each test, and results.tap. The first section lists
// every line, branch and function; later ones list only what their test ran. Counts are 0 or 1.
#include "base/files.h"
#include "base/text.h"
#include "formats/export.h"

struct export {
    const Spectrum *spectrum;
    struct place_order order[LAYER_COUNT];
    GPtrArray *names; // each run's; no two are alike in lcov's spelling
};

static char *lcov_spelling(const char *name) {
    return g_strcanon(g_strdup(name), G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS, '_');
}

static GPtrArray *distinct_names(const Spectrum *spectrum) {
    GPtrArray *names = strings_new();
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    VEC_EACH(run, &spectrum->runs) {
        char *name = text_clean(*run->name ? run->name : "test");
        while (!g_hash_table_add(taken, lcov_spelling(name))) {
            g_autofree char *clashing = name;
            name = g_strdup_printf("%s_%u", clashing, names->len + 1);
        }
        g_ptr_array_add(names, name);
    }
    return names;
}

static void write_functions(FILE *out, const struct export *export, uint32_t file,
                            const struct run *run, bool whole) {
    const struct place_order *order = &export->order[LAYER_LINE];
    g_autoptr(GHashTable) written = g_hash_table_new(NULL, NULL);
    for (uint32_t i = order->file_start[file]; i < order->file_end[file]; i++) {
        const struct element *line = spectrum_line(export->spectrum, order->elements[i]);
        if (line->function == NONE)
            continue;
        const struct function *function = &export->spectrum->functions.items[line->function];
        if (!g_hash_table_add(written, (void *)function))
            continue;
        g_autofree char *name = text_clean(function->name);
        bool entered = row_has(&run->rows[LAYER_LINE], order->elements[i]);
        if (whole || entered)
            fprintf(out, "FN:%u,%s\nFNDA:%d,%s\n",
                    function->first_line ? function->first_line : line->line, name, entered, name);
    }
}

static void write_record(FILE *out, const struct export *export, uint32_t file,
                         const struct run *run, bool whole) {
    g_autofree char *path = text_clean(spectrum_path(export->spectrum, file));
    fprintf(out, "SF:%s\n", path);
    write_functions(out, export, file, run, whole);
    for (int layer = LAYER_COUNT; layer-- > 0;) {
        const struct place_order *order = &export->order[layer];
        for (uint32_t i = order->file_start[file]; i < order->file_end[file]; i++) {
            const struct element *element =
                &export->spectrum->elements[layer].items[order->elements[i]];
            bool hit = row_has(&run->rows[layer], order->elements[i]);
            if (layer == LAYER_LINE && (hit || whole))
                fprintf(out, "DA:%u,%d\n", element->line, hit);
            else if (hit || whole)
                fprintf(out, "BRDA:%u,%u,%u,%d\n", element->line, element->detail >> 16,
                        element->detail & UINT16_MAX, hit);
        }
    }
    fputs("end_of_record\n", out);
}

static void write_coverage(FILE *out, const void *context) {
    const struct export *export = context;
    const Spectrum *spectrum = export->spectrum;
    g_auto(index_vec) members = {0};
    bool whole = true;
    for (size_t r = 0; r < spectrum->runs.count; r++) {
        const struct run *run = &spectrum->runs.items[r];
        if (!run_is_usable(run))
            continue;
        g_autofree char *name = lcov_spelling(export->names->pdata[r]);
        fprintf(out, "TN:%s\n", name);
        g_autofree uint64_t *touched = bitset_new(spectrum_file_count(spectrum));
        row_members(&run->rows[LAYER_LINE], &members);
        VEC_EACH(member, &members)
            bitset_add(touched, spectrum_line(spectrum, *member)->file);
        for (uint32_t file = 0; file < spectrum_file_count(spectrum); file++)
            if (whole || bitset_has(touched, file))
                write_record(out, export, file, run, whole);
        whole = false;
    }
}

static void write_results(FILE *out, const void *context) {
    const struct export *export = context;
    size_t count = 0;
    fputs("TAP version 13\n", out);
    for (size_t r = 0; r < export->spectrum->runs.count; r++) {
        const struct run *run = &export->spectrum->runs.items[r];
        if (run->verdict == VERDICT_UNKNOWN)
            continue;
        g_autoptr(GString) name = g_string_new(export->names->pdata[r]);
        g_string_replace(name, "\\", "\\\\", 0);
        g_string_replace(name, "#", "\\#", 0);
        fprintf(out, "%s %zu - %s%s\n", run->verdict == VERDICT_FAILED ? "not ok" : "ok", ++count,
                name->str, run->verdict == VERDICT_SKIPPED ? " # SKIP" : "");
        g_auto(GStrv) lines = g_strsplit(run->output ? run->output : "", "\n", -1);
        for (char **line = lines; *line; line++) {
            g_autofree char *clean = text_clean(*line);
            fprintf(out, "# %s\n", clean);
        }
    }
    fprintf(out, "1..%zu\n", count);
}

static bool write_lcov(const Spectrum *spectrum, const char *folder, GError **error) {
    g_autoptr(GPtrArray) names = distinct_names(spectrum);
    struct export export = {.spectrum = spectrum, .names = names};
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        export.order[layer] = place_order_new(spectrum, layer);
    g_autofree char *coverage = g_build_filename(folder, "coverage.info", NULL);
    g_autofree char *results = g_build_filename(folder, "results.tap", NULL);
    bool ok = file_write(coverage, write_coverage, &export, error) &&
              file_write(results, write_results, &export, error);
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        place_order_clear(&export.order[layer]);
    return ok;
}

const struct exporter lcov_exporter = {.name = "lcov", .write = write_lcov};
