// The last good revision, and what has changed since.
#include "analysis/state.h"

#include "base/text.h"
#include "spectrum/builder.h"
#include "spectrum/store.h"
#include "syntax/language.h"

enum {
    MOST_CHANGED_LINES = 5000
};

// A remembered revision counts only on the branch that it led to.
static char *recall_last_good(Analysis *analysis) {
    g_autoptr(GPtrArray) stored = store_list(analysis_root(analysis), STORE_LAST_GOOD, NULL);
    const char *good = stored && stored->len > 0 ? stored->pdata[0] : NULL;
    return good && repo_descends_from(analysis->repo,
                                      analysis->commit ? analysis->commit : REPO_HEAD, good)
               ? repo_resolve(analysis->repo, good, NULL)
               : NULL;
}

static GPtrArray *changed_files(const Analysis *analysis) {
    return repo_changed_files(analysis->repo,
                              analysis->since    ? analysis->since
                              : analysis->commit ? analysis->commit
                                                 : REPO_HEAD,
                              analysis->commit);
}

static bool is_documentation(const char *path) {
    const char *dot = strrchr(path, '.');
    return dot && text_is_one_of(dot + 1, "md rst adoc gitignore");
}

static void warn_of_unseen_changes(Analysis *analysis) {
    g_autoptr(GPtrArray) changed = changed_files(analysis);
    g_autoptr(GPtrArray) unseen = g_ptr_array_new();
    for (unsigned i = 0; i < changed->len; i++)
        if (names_find(&analysis->spectrum->files, changed->pdata[i]) == NONE &&
            !is_documentation(changed->pdata[i]))
            g_ptr_array_add(unseen, changed->pdata[i]);
    warn_about(analysis->warnings, unseen, "Changed files that coverage cannot see",
               "The fault may be in one of them.");
}

bool history_settle(Analysis *analysis, const struct analysis_options *options, GError **error) {
    if (!analysis->repo)
        return true;
    analysis->since = options->since ? repo_resolve(analysis->repo, options->since, error)
                                     : recall_last_good(analysis);
    if (options->since && !analysis->since)
        return false;
    if (repo_is_git(analysis->repo))
        analysis->history = (struct history){analysis_root(analysis), analysis->commit,
                                             analysis->since, analysis->history.has_coverage};
    if (analysis->history.has_coverage && analysis->subject == &program_subject)
        warn_of_unseen_changes(analysis);
    return true;
}

static void list_changed_lines(const Analysis *analysis, const char *path, Builder *builder,
                               index_vec *lines) {
    g_autoptr(Document) old =
        repo_read_committed(analysis->repo, analysis->since ? analysis->since : REPO_HEAD, path);
    g_autoptr(Document) new = analysis->commit
                                  ? repo_read_committed(analysis->repo, analysis->commit, path)
                                  : repo_read_working(analysis_root(analysis), path);
    old = old ? old : document_new("", 0);
    line_map map = new ? line_map_ignoring_space(old, new) : (line_map){0};
    VEC_EACH(hunk, &map)
        for (uint32_t i = 0;
             i < MAX(hunk->count[VERSION_NEW], 1) && lines->count < MOST_CHANGED_LINES; i++) {
            g_autofree char *code = document_trimmed_line(new, hunk->start[VERSION_NEW] + i);
            if (code[strspn(code, "{}();")] && !strchr("#/*", *code))
                VEC_PUSH(lines, builder_element(builder, LAYER_LINE, builder_file(builder, path),
                                                hunk->start[VERSION_NEW] + i, 0));
        }
    VEC_FREE(&map);
}

// For want of coverage, every failing test is taken to run every changed line.
Spectrum *spectrum_add_changes(const Analysis *analysis) {
    g_autoptr(GPtrArray) failing = strings_new();
    VEC_EACH(run, &analysis->spectrum->runs)
        if (run->verdict == VERDICT_FAILED)
            g_ptr_array_add(failing, g_strdup(run->name));
    g_autoptr(Builder) builder = builder_new();
    builder_absorb(builder, analysis->spectrum, NULL, false);
    g_autoptr(GPtrArray) changed =
        analysis->repo && failing->len ? changed_files(analysis) : strings_new();
    g_auto(index_vec) lines = {0};
    for (unsigned i = 0; i < changed->len; i++)
        if (language_of(changed->pdata[i]))
            list_changed_lines(analysis, changed->pdata[i], builder, &lines);
    for (unsigned i = 0; i < failing->len; i++) {
        builder_select_run(builder, failing->pdata[i]);
        VEC_EACH(line, &lines)
            builder_cover(builder, LAYER_LINE, *line);
    }
    return builder_finish(builder);
}
