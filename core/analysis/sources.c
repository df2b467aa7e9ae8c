// Keeps coverage on the right lines of files that may have changed since it was recorded.
//
// Only our own run files say which text they describe. For other coverage, the versions that it
// could be are tried against it. The one that fits best is diffed with the file as it is now.
#include "analysis/state.h"

#include "base/files.h"
#include "base/parallel.h"
#include "base/text.h"
#include "collect/snapshot.h"
#include "spectrum/frames.h"
#include "syntax/language.h"

enum {
    NAME_REACH = 3,        // a function's name may stand this many lines from its first line
    TOLERATED_PERCENT = 5, // of misfits, in a file that is not known to have changed
};
static const size_t CANNOT_FIT = SIZE_MAX;

struct loading {
    Analysis *analysis;
    index_vec *functions; // of each file
    size_t *misfits;      // of each file as it is now
    const GPtrArray *provenances;
    int64_t coverage_time;
    char *commit_then; // HEAD at that time, or NULL
    GPtrArray *stale, *remapped;
};

static bool lacks_code(const Document *document, uint32_t line, const char *comment) {
    size_t length = 0;
    const char *text = text_skip_space(document_line(document, line, &length));
    return *text == '\n' || g_str_has_prefix(text, comment) ||
           (g_str_has_prefix(text, "/*") && text[strcspn(text, ";{}\n")] == '\n');
}

// A macro may make a function whose name is nowhere, so only a name that stands elsewhere counts.
static bool is_misplaced(const Document *document, const struct function *function) {
    if (function->first_line == 0 || function->first_line > document->line_count)
        return function->first_line != 0;
    size_t start = document->starts[MAX(function->first_line, 2) - 2];
    size_t end = document->starts[MIN(function->first_line + NAME_REACH, document->line_count)];
    return !g_str_has_prefix(function->name, "_Z") &&
           !text_has_word(document->text + start, end - start, function->name) &&
           text_has_word(document->text, document->length, function->name);
}

// How many of the coverage's lines and functions cannot be where it says, in this version.
static size_t count_misfits(const struct loading *loading, uint32_t file,
                            const Document *document) {
    if (!document)
        return CANNOT_FIT;
    const Spectrum *spectrum = loading->analysis->spectrum;
    const struct language *language = language_of(spectrum_path(spectrum, file));
    size_t count = 0;
    const uint32_t *lines = analysis_file_lines(loading->analysis, file, &count);
    size_t misfits = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t line = spectrum_line(spectrum, lines[i])->line;
        // Python runs line 1 of an empty module, and some tools count the end of a file as a line.
        if (line > document->line_count + 1)
            return CANNOT_FIT;
        if (line > 1 && language && language->line_comment)
            misfits +=
                line > document->line_count || lacks_code(document, line, language->line_comment);
    }
    VEC_EACH(function, &loading->functions[file])
        misfits += is_misplaced(document, &spectrum->functions.items[*function]);
    return misfits;
}

static int64_t modified_time(const Analysis *analysis, uint32_t file) {
    g_autofree char *path =
        g_build_filename(repo_root(analysis->repo), spectrum_path(analysis->spectrum, file), NULL);
    return file_modified(path);
}

static void read_working(Analysis *analysis, uint32_t file) {
    struct source *source = &analysis->sources[file];
    const char *path = spectrum_path(analysis->spectrum, file);
    source->modified = modified_time(analysis, file);
    source->current = path[0] == '/' ? NULL : repo_read_working(repo_root(analysis->repo), path);
}

static void read_and_fit(size_t file, void *context) {
    struct loading *loading = context;
    if (!loading->analysis->commit)
        read_working(loading->analysis, (uint32_t)file);
    loading->misfits[file] =
        count_misfits(loading, (uint32_t)file, loading->analysis->sources[file].current);
}

static void set_covered(struct loading *loading, uint32_t file, Document *covered) {
    struct source *source = &loading->analysis->sources[file];
    char *path = (char *)spectrum_path(loading->analysis->spectrum, file);
    source->covered = covered;
    if (covered)
        source->since_coverage = line_map_new(covered, source->current);
    if (!covered || source->since_coverage.count > 0)
        g_ptr_array_add(covered ? loading->remapped : loading->stale, path);
}

static bool recall_covered(struct loading *loading, uint32_t file) {
    Analysis *analysis = loading->analysis;
    const char *path = spectrum_path(analysis->spectrum, file);
    for (unsigned i = 0; i < loading->provenances->len; i++) {
        const Provenance *provenance = loading->provenances->pdata[i];
        if (g_hash_table_contains(provenance->versions, path)) {
            set_covered(
                loading, file,
                snapshot_read(analysis->repo, provenance, path, analysis->sources[file].current));
            return true;
        }
    }
    return false;
}

// Ties go to the file on disk, unless it is newer than the coverage.
static void choose_covered(struct loading *loading, uint32_t file) {
    Analysis *analysis = loading->analysis;
    struct source *source = &analysis->sources[file];
    char *path = (char *)spectrum_path(analysis->spectrum, file);
    bool is_newer = loading->coverage_time > 0 && source->modified > loading->coverage_time;
    size_t fewest = loading->misfits[file];
    g_autoptr(Document) best = document_ref(source->current);
    bool is_confirmed = !is_newer;

    const char *commits[] = {REPO_HEAD, loading->commit_then};
    for (size_t i = 0; i < G_N_ELEMENTS(commits) && !analysis->commit && (is_newer || fewest > 0);
         i++) {
        g_autoptr(Document) committed =
            commits[i] ? repo_read_committed(analysis->repo, commits[i], path) : NULL;
        size_t misfits = count_misfits(loading, file, committed);
        if (misfits < fewest || (committed && is_newer && misfits == fewest)) {
            document_unref(best);
            best = g_steal_pointer(&committed);
            fewest = misfits;
            is_confirmed = document_equal(best, source->current);
        }
    }
    size_t lines = 0;
    analysis_file_lines(analysis, file, &lines);
    bool fits = fewest <= (is_confirmed ? lines * TOLERATED_PERCENT / 100 : 0);
    set_covered(loading, file, fits ? g_steal_pointer(&best) : NULL);
}

void sources_load(Analysis *analysis, const GPtrArray *provenances, int64_t coverage_time) {
    size_t count = spectrum_file_count(analysis->spectrum);
    analysis->sources = g_new0(struct source, count);
    if (!analysis->repo)
        return;
    g_autofree size_t *misfits = g_new(size_t, count);
    g_autofree char *commit_then = repo_head_at(analysis->repo, coverage_time);
    g_autoptr(GPtrArray) stale = g_ptr_array_new();
    g_autoptr(GPtrArray) remapped = g_ptr_array_new();
    struct loading loading = {
        .analysis = analysis,
        .functions = spectrum_functions_by_file(analysis->spectrum),
        .misfits = misfits,
        .provenances = provenances,
        .coverage_time = coverage_time,
        .commit_then = commit_then,
        .stale = stale,
        .remapped = remapped,
    };
    for (uint32_t file = 0; analysis->commit && file < count; file++)
        analysis->sources[file].current = repo_read_committed(
            analysis->repo, analysis->commit, spectrum_path(analysis->spectrum, file));
    parallel_for(count, read_and_fit, &loading);
    for (uint32_t file = 0; file < count; file++)
        if (analysis->sources[file].current && !recall_covered(&loading, file))
            choose_covered(&loading, file);
    spectrum_functions_free(analysis->spectrum, loading.functions);

    warn_about(analysis->warnings, remapped,
               "Changed since the coverage was recorded, so lines were remapped", "");
    warn_about(analysis->warnings, stale,
               "Stale, and shown without heat: the source does not fit its coverage",
               "Run the tests again, or name the covered revision with --rev.");
}

void sources_free(Analysis *analysis) {
    for (size_t file = 0; analysis->sources && file < spectrum_file_count(analysis->spectrum);
         file++) {
        struct source *source = &analysis->sources[file];
        document_unref(source->covered);
        document_unref(source->current);
        VEC_FREE(&source->since_coverage);
        VEC_FREE(&source->since_head);
    }
    g_free(analysis->sources);
}

Program *sources_as_program(const Analysis *analysis) {
    size_t count = spectrum_file_count(analysis->spectrum);
    Document **covered = g_new0(Document *, count + 1);
    for (size_t file = 0; file < count; file++)
        covered[file] =
            analysis->sources[file].covered ? document_ref(analysis->sources[file].covered) : NULL;
    return program_new(analysis->spectrum, &analysis->order, covered);
}

Document *analysis_source(const Analysis *analysis, uint32_t file) {
    return analysis->sources[file].current;
}

bool analysis_refresh(Analysis *analysis, uint32_t file) {
    struct source *source = &analysis->sources[file];
    if (!analysis->repo || analysis->commit || modified_time(analysis, file) == source->modified)
        return false;
    document_unref(source->current);
    VEC_FREE(&source->since_coverage);
    VEC_FREE(&source->since_head);
    source->compared_with_head = false;
    read_working(analysis, file);
    if (source->covered && source->current)
        source->since_coverage = line_map_new(source->covered, source->current);
    return true;
}

struct place analysis_place(const Analysis *analysis, uint32_t line) {
    const struct element *element = spectrum_line(analysis->spectrum, line);
    const struct source *source = &analysis->sources[element->file];
    struct place place = {.path = spectrum_path(analysis->spectrum, element->file),
                          .line = element->line};
    if (!source->current || !source->covered) {
        place.state = source->current ? PLACE_STALE : PLACE_NO_SOURCE;
        return place;
    }
    bool changed = false;
    place.line = line_map_follow(&source->since_coverage, VERSION_OLD, element->line, &changed);
    if (changed) {
        place.state = PLACE_EDITED;
        place.line = CLAMP(place.line, 1, MAX(source->current->line_count, 1));
    }
    return place;
}

uint32_t analysis_line_at(const Analysis *analysis, uint32_t file, uint32_t line_number) {
    const struct source *source = &analysis->sources[file];
    bool changed = false;
    uint32_t wanted = line_map_follow(&source->since_coverage, VERSION_NEW, line_number, &changed);
    if (changed || (source->current && !source->covered))
        return NONE;
    return place_order_find(&analysis->order, analysis->spectrum, file, wanted);
}

bool analysis_parse_place(const Analysis *analysis, const char *text, uint32_t *line) {
    const char *colon = strrchr(text, ':');
    const char *digits = colon ? text_skip_space(colon + 1) : "";
    uint32_t number = 0;
    if (!colon || !text_read_uint(&digits, &number))
        return false;
    g_autofree char *written = g_strndup(text, (size_t)(colon - text));
    g_autofree char *path = path_normalise(written);
    g_auto(FileFinder) finder = file_finder_new(&analysis->spectrum->files);
    uint32_t file = file_finder_find(&finder, path);
    *line = file == NONE ? NONE : analysis_line_at(analysis, file, number);
    return true;
}

char *analysis_code(const Analysis *analysis, uint32_t line) {
    struct place place = analysis_place(analysis, line);
    const Document *source =
        analysis_source(analysis, spectrum_line(analysis->spectrum, line)->file);
    return place.state == PLACE_EXACT ? document_trimmed_line(source, place.line) : g_strdup("");
}

// A new file is all uncommitted, but an ignored one, which a build made, has no history.
uint32_t analysis_committed_line(Analysis *analysis, uint32_t file, uint32_t line_number) {
    struct source *source = &analysis->sources[file];
    if (!source->current || analysis->commit)
        return source->current ? line_number : NONE;
    if (!source->compared_with_head) {
        g_autoptr(Document) head =
            repo_read_committed(analysis->repo, REPO_HEAD, spectrum_path(analysis->spectrum, file));
        if (!head && repo_would_track(analysis->repo, spectrum_path(analysis->spectrum, file)))
            head = document_new("", 0);
        source->compared_with_head = true;
        source->has_history = head != NULL;
        if (head)
            source->since_head = line_map_new(head, source->current);
    }
    bool changed = false;
    uint32_t committed = line_map_follow(&source->since_head, VERSION_NEW, line_number, &changed);
    if (!source->has_history)
        return NONE;
    return changed ? 0 : committed;
}

uint32_t analysis_working_line(const Analysis *analysis, uint32_t file, uint32_t line_number) {
    const Document *shown = analysis->sources[file].current;
    g_autoptr(Document) working =
        analysis->commit && shown
            ? repo_read_working(repo_root(analysis->repo), spectrum_path(analysis->spectrum, file))
            : NULL;
    if (!working)
        return line_number;
    bool changed = false;
    line_map map = line_map_new(shown, working);
    line_number = line_map_follow(&map, VERSION_OLD, line_number, &changed);
    VEC_FREE(&map);
    return line_number;
}
