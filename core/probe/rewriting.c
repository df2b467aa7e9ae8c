#include "probe/rewriting.h"

#include "base/files.h"
#include "base/text.h"
#include "collect/repeater.h"
#include "probe/switches.h"
#include "repo/repo.h"
#include "spectrum/frames.h"

#include <unistd.h>

// It includes nothing, so that the file's own feature macros still come first, and is C89 and C++
// alike. As a system header, the file has no warnings for -Werror to act on.
static const char C_PRELUDE[] =
    "#pragma GCC system_header\n"
    "#ifndef HOTLINE_SWITCHES\n"
    "#define HOTLINE_SWITCHES\n"
    "extern char *hotline_getenv(const char *) __asm__(\"getenv\");\n"
    "extern int hotline_open(const char *, int, ...) __asm__(\"open\");\n"
    "extern int hotline_close(int) __asm__(\"close\");\n"
    "extern void *hotline_mmap(void *, unsigned long, int, int, int, long) __asm__(\"mmap\");\n"
    "static __attribute__((unused)) unsigned *hotline_state(void) {\n"
    "    static unsigned idle[%zu], *state;\n"
    "    if (!state) {\n"
    "        const char *path = hotline_getenv(\"" SWITCHES_VARIABLE "\");\n"
    "        int file = path ? hotline_open(path, 2) : -1;\n"
    "        state = file < 0 ? idle : (unsigned *)hotline_mmap(0, sizeof idle, 3, 1, file, 0);\n"
    "        if (file >= 0) hotline_close(file);\n"
    "    }\n"
    "    return state;\n"
    "}\n"
    "static __attribute__((unused)) int hotline_is(unsigned change) {\n"
    "    hotline_state()[3 + change]++;\n"
    "    return hotline_state()[0] == change;\n"
    "}\n"
    "static __attribute__((unused)) int hotline_test(unsigned change, int truth) {\n"
    "    unsigned *state = hotline_state();\n"
    "    state[3 + change + truth]++;\n"
    "    if (state[0] == change + 2) return truth != (++state[2] == state[1]);\n"
    "    return state[0] == change || (truth && state[0] != change + 1);\n"
    "}\n"
    "#endif\n"
    "#line 1 \"%s\"\n";

Rewriting rewriting_new(const Plan *plan) {
    Rewriting rewriting = {.root = plan->root};
    VEC_EACH(target, &plan->targets)
        names_add(&rewriting.paths, target->path);
    VEC_EACH(path, &rewriting.paths.strings) {
        struct probed_file file = {*path, repo_read_working(plan->root, *path),
                                   rewriting.changes.count, 0, false};
        g_autoptr(Tree) tree =
            strpbrk(*path, "\"\\\n") ? NULL : tree_parse(language_of(*path), file.document);
        if (tree) {
            g_autofree uint64_t *lines = bitset_new(file.document->line_count + 2);
            VEC_EACH(target, &plan->targets)
                if (strcmp(target->path, *path) == 0 && target->line <= file.document->line_count)
                    bitset_add(lines, target->line);
            sites_find(tree, probe_rules_of(*path), lines, &rewriting.changes);
        }
        file.end = rewriting.changes.count;
        file.is_stale = file.end > file.first;
        VEC_PUSH(&rewriting.files, file);
    }
    return rewriting;
}

void rewriting_clear(Rewriting *rewriting) {
    VEC_EACH(file, &rewriting->files)
        document_unref(file->document);
    VEC_FREE(&rewriting->files);
    names_clear(&rewriting->paths);
    changes_clear(&rewriting->changes);
}

// Only an included file can be a system header, so the source moves to one beside it.
static bool write_file(const Rewriting *rewriting, const struct probed_file *file, GError **error) {
    const struct probe_rules *rules = probe_rules_of(file->path);
    g_autofree char *path = g_build_filename(rewriting->root, file->path, NULL);
    g_autoptr(GString) text =
        sites_rewrite(file->document, rules, &rewriting->changes, file->first, file->end);
    if (rules->has_only_values)
        return file_put(path, text->str, text->len, 0755, error);
    g_autofree char *prelude =
        g_strdup_printf(C_PRELUDE, SWITCH_COUNTS + rewriting->changes.count + 1, file->path);
    g_autofree char *moved = g_strconcat(path, ".probed", NULL);
    g_autofree char *stub = g_strdup_printf("#include \"%s\"\n", path_base(moved));
    g_string_prepend(text, prelude);
    return file_put(moved, text->str, text->len, 0644, error) &&
           file_put(path, stub, strlen(stub), 0644, error);
}

bool rewriting_write(Rewriting *rewriting, GError **error) {
    VEC_EACH(file, &rewriting->files) {
        if (file->is_stale && !write_file(rewriting, file, error))
            return false;
        file->is_stale = false;
    }
    return true;
}

// Swaps and shifts can break types, so they go first; then the rest of the line; and then, for an
// error on a line that has no change left, those nearby or the whole file's.
static void drop_at(Rewriting *rewriting, struct probed_file *file, uint32_t line) {
    static const uint32_t reaches[] = {0, 0, 5, UINT32_MAX};
    bool has_dropped = false;
    for (size_t stage = 0; stage < G_N_ELEMENTS(reaches) && !has_dropped; stage++)
        for (size_t i = file->first; i < file->end; i++) {
            struct change *change = &rewriting->changes.items[i];
            bool is_risky = change->kind == CHANGE_OPERATOR || change->kind == CHANGE_CONSTANT;
            if (!change->is_dropped && (stage > 0 || is_risky) &&
                MAX(change->line, line) - MIN(change->line, line) <= reaches[stage])
                change->is_dropped = has_dropped = file->is_stale = true;
        }
}

bool rewriting_drop(Rewriting *rewriting, const char *output) {
    g_auto(FileFinder) finder = file_finder_new(&rewriting->paths);
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    g_auto(Names) seen = {0};
    bool has_dropped = false;
    for (char **line = lines; *line; line++) {
        // An error inside a macro names the macro first, and its use in a note.
        bool is_error = strstr(*line, "error") || strstr(*line, "in expansion of macro") ||
                        strstr(*line, "File \"");
        g_auto(trace_vec) places = trace_read(is_error ? *line : NULL);
        uint32_t file = places.count ? file_finder_find(&finder, places.items[0].path) : NONE;
        if (file == NONE)
            continue;
        g_autofree char *key = g_strdup_printf("%u:%u", file, places.items[0].line);
        if (names_find(&seen, key) == NONE &&
            (strstr(*line, "rror") || strstr(*line, "File \"") || seen.strings.count == 0))
            drop_at(rewriting, &rewriting->files.items[file], places.items[0].line);
        names_add(&seen, key);
        has_dropped |= rewriting->files.items[file].is_stale;
    }
    return has_dropped;
}
