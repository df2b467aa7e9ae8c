// Checked marks. A stored mark is the file's path, the line's text, and which of the file's lines
// with that text it is.
#include "analysis/state.h"

#include "base/text.h"
#include "spectrum/store.h"

static const char TOPIC[] = "checked";

// The key of each of the file's lines, in order. None without source.
static GPtrArray *file_keys(const Analysis *analysis, uint32_t file) {
    GPtrArray *keys = strings_new();
    const Document *source = analysis->sources[file].covered;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t count = 0;
    const uint32_t *lines = analysis_file_lines(analysis, file, &count);
    for (size_t i = 0; source && i < count; i++) {
        char *text =
            document_trimmed_line(source, spectrum_line(analysis->spectrum, lines[i])->line);
        unsigned occurrence = GPOINTER_TO_UINT(g_hash_table_lookup(seen, text)) + 1;
        g_ptr_array_add(keys, g_strdup_printf("%s\n%u\n%s", spectrum_path(analysis->spectrum, file),
                                              occurrence, text));
        g_hash_table_insert(seen, text, GUINT_TO_POINTER(occurrence));
    }
    return keys;
}

void marks_load(Analysis *analysis) {
    analysis->checked = bitset_new(spectrum_line_count(analysis->spectrum));
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) stored =
        analysis->repo ? store_list(analysis_root(analysis), TOPIC, &error) : NULL;
    if (error)
        warn(analysis->warnings, "%s", error->message);
    g_auto(Names) marks = {0};
    g_auto(Names) paths = {0};
    for (unsigned i = 0; stored && i < stored->len; i++) {
        char *mark = stored->pdata[i];
        names_add(&marks, mark);
        mark[strcspn(mark, "\n")] = '\0';
        names_add(&paths, mark);
    }
    VEC_EACH(path, &paths.strings) {
        uint32_t file = names_find(&analysis->spectrum->files, *path);
        if (file == NONE)
            continue;
        size_t count = 0;
        const uint32_t *lines = analysis_file_lines(analysis, file, &count);
        g_autoptr(GPtrArray) keys = file_keys(analysis, file);
        for (unsigned i = 0; i < keys->len; i++)
            if (names_find(&marks, keys->pdata[i]) != NONE)
                bitset_add(analysis->checked, lines[i]);
    }
}

static bool share_an_entry(const Ranking *ranking, uint32_t line, uint32_t other) {
    return line == other || (ranking && ranking->positions[line] != NONE &&
                             ranking->positions[line] == ranking->positions[other]);
}

bool analysis_is_checked(const Analysis *analysis, const Ranking *ranking, uint32_t line) {
    if (!bitset_has(analysis->checked, line))
        return false;
    size_t count = 0;
    const uint32_t *lines =
        analysis_file_lines(analysis, spectrum_line(analysis->spectrum, line)->file, &count);
    for (size_t i = 0; ranking && ranking->level != LEVEL_LINE && i < count; i++)
        if (share_an_entry(ranking, line, lines[i]) && !bitset_has(analysis->checked, lines[i]))
            return false;
    return true;
}

bool analysis_set_checked(Analysis *analysis, const Ranking *ranking, uint32_t line, bool checked,
                          GError **error) {
    uint32_t file = spectrum_line(analysis->spectrum, line)->file;
    size_t count = 0;
    const uint32_t *lines = analysis_file_lines(analysis, file, &count);
    g_autoptr(GPtrArray) keys = file_keys(analysis, file);
    g_autoptr(GPtrArray) changed = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        if (!share_an_entry(ranking, line, lines[i]))
            continue;
        (checked ? bitset_add : bitset_remove)(analysis->checked, lines[i]);
        if (i < keys->len)
            g_ptr_array_add(changed, keys->pdata[i]);
    }
    if (changed->len == 0)
        return true;
    g_ptr_array_add(changed, NULL);
    return store_change(analysis_root(analysis), TOPIC, checked ? STORE_ADD : STORE_REMOVE,
                        (char **)changed->pdata, error);
}
