// Decides which lines are ranked. Test code is known by its folder or by the tests that it
// defines, never by its name alone: MannWhitneyUTest.java is a statistics library's own code.
#include "analysis/state.h"

#include "base/files.h"
#include "base/parallel.h"
#include "base/text.h"
#include "repo/locate.h"
#include "spectrum/store.h"
#include "syntax/outline.h"

static const char TEST_FOLDERS[] =
    "test tests __tests__ unittest unittests unit_tests testsuite testdata";

struct judging {
    Analysis *analysis;
    GPtrArray *include, *exclude;
    struct names suite_words;
    size_t foreign_root; // the length of the folder that all absolute paths share
    bool has_source;     // of any file
};

static bool matches_any(const char *path, const GPtrArray *patterns) {
    for (unsigned i = 0; i < patterns->len; i++)
        if (path_matches(path, patterns->pdata[i]))
            return true;
    return false;
}

static bool is_in_test_folder(const char *path) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    g_auto(GStrv) parts = g_strsplit(lower, "/", -1);
    // Below Maven's src/main, folders are packages.
    for (char **part = parts;
         part[0] && part[1] && !(strcmp(part[0], "src") == 0 && strcmp(part[1], "main") == 0);
         part++)
        if (text_is_one_of(*part, TEST_FOLDERS) || (part == parts && strcmp(*part, "spec") == 0))
            return true;
    return false;
}

static bool is_named_like_a_test(const char *stem) {
    static const char *const starts[] = {"test", "Test", "check_", "conftest"};
    static const char *const ends[] = {"_test", "_tests", "-test", "-tests", ".test",    "unittest",
                                       "_spec", ".spec",  "Test",  "Tests",  "TestCase", "IT"};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++)
        if (g_str_has_prefix(stem, starts[i]))
            return true;
    for (size_t i = 0; i < G_N_ELEMENTS(ends); i++)
        if (g_str_has_suffix(stem, ends[i]))
            return true;
    return false;
}

static void set_scope(Analysis *analysis, uint32_t file, enum scope scope) {
    size_t count = 0;
    const uint32_t *lines = analysis_file_lines(analysis, file, &count);
    for (size_t i = 0; i < count; i++)
        analysis->scopes[lines[i]] = (uint8_t)scope;
}

static void mark_tests(Analysis *analysis, uint32_t file, const definition_vec *tests) {
    size_t count = 0;
    const uint32_t *lines = analysis_file_lines(analysis, file, &count);
    size_t i = 0;
    VEC_EACH(test, tests)
        for (; i < count && spectrum_line(analysis->spectrum, lines[i])->line <= test->last_line;
             i++)
            if (spectrum_line(analysis->spectrum, lines[i])->line >= test->first_line)
                analysis->scopes[lines[i]] = SCOPE_TEST_CODE;
}

// A file that defines tests is test code as a whole if its name says so too. Otherwise only the
// tests are, as in a Rust module with its tests at the end.
static void judge_by_tests(const struct judging *judging, uint32_t file) {
    Analysis *analysis = judging->analysis;
    const struct source *source = &analysis->sources[file];
    const char *name = path_base(spectrum_path(analysis->spectrum, file));
    const struct language *language = language_of(name);
    g_autofree char *stem =
        g_strndup(name, strrchr(name, '.') ? (size_t)(strrchr(name, '.') - name) : strlen(name));
    bool named_so = is_named_like_a_test(stem);
    const Document *text = source->covered ? source->covered : source->current;
    if (!text || !language) {
        if (named_so && names_find(&judging->suite_words, stem) != NONE)
            set_scope(analysis, file, SCOPE_TEST_CODE);
        return;
    }
    if (named_so && (outline_has_harness(language, text) ||
                     outline_has_tests(language, text, &judging->suite_words))) {
        set_scope(analysis, file, SCOPE_TEST_CODE);
    } else if (source->covered) {
        g_auto(definition_vec) tests = outline_tests(language, text, &judging->suite_words);
        mark_tests(analysis, file, &tests);
    }
}

// A test framework's own code, copied into the project or fetched by its build.
static bool is_framework(const char *path, const Document *text) {
    static const char *const marks[][2] = {
        {"unity.c unity_fixture.c unity_memory.c", "ThrowTheSwitch"},
        {"unity.c", "UnityConcludeTest"},
        {"greatest.h", "GREATEST_VERSION_MAJOR"},
        {"cmocka.c", "_cmocka_run_group_tests"},
        {"doctest.h", "DOCTEST_VERSION_MAJOR"},
        {"catch.hpp catch_amalgamated.hpp catch_amalgamated.cpp", "Catch v"},
        {"acutest.h", "TEST_LIST"},
        {"munit.c", "munit_suite_main"},
        {"utest.h", "UTEST_MAIN"},
        {"tap.c", "not ok"}};
    for (size_t i = 0; text && i < G_N_ELEMENTS(marks); i++)
        if (text_is_one_of(path_base(path), marks[i][0]) && strstr(text->text, marks[i][1]))
            return true;
    return strstr(path, "googletest/") || strstr(path, "googlemock/") ||
           strstr(path, "/_deps/catch2-") || strstr(path, "/_deps/googletest-");
}

static void hide_lines_without_code(Analysis *analysis, uint32_t file) {
    const struct language *language = language_of(spectrum_path(analysis->spectrum, file));
    const Document *text = analysis->sources[file].covered;
    size_t count = 0;
    const uint32_t *lines = analysis_file_lines(analysis, file, &count);
    for (size_t i = 0; text && language && !language->line_comment && i < count; i++) {
        size_t length = 0;
        const char *code =
            document_line(text, spectrum_line(analysis->spectrum, lines[i])->line, &length);
        size_t skipped = strspn(code, " \t})];,");
        if (skipped >= length || g_str_has_prefix(code + skipped, "//"))
            analysis->scopes[lines[i]] = SCOPE_NO_CODE;
    }
}

// A path stays absolute only if the project does not have the file.
static bool is_outside_header(const struct judging *judging, const char *path) {
    return judging->has_source && path[0] == '/' && strstr(path, "/include/");
}

static void judge_file(size_t index, void *context) {
    const struct judging *judging = context;
    uint32_t file = (uint32_t)index;
    const char *path = spectrum_path(judging->analysis->spectrum, file);
    bool is_included = matches_any(path, judging->include);
    if (matches_any(path, judging->exclude) || (judging->include->len > 0 && !is_included))
        set_scope(judging->analysis, file, SCOPE_EXCLUDED);
    else if (judging->analysis->subject != &program_subject)
        set_scope(judging->analysis, file, SCOPE_RANKED);
    else if (path_is_system(path) || is_outside_header(judging, path))
        set_scope(judging->analysis, file, is_included ? SCOPE_RANKED : SCOPE_SYSTEM);
    else if (!judging->analysis->history.has_coverage && judging->has_source &&
             !judging->analysis->sources[file].current)
        set_scope(judging->analysis, file, SCOPE_SYSTEM);
    else if (is_in_test_folder(path + (path[0] == '/' ? judging->foreign_root : 0)) ||
             is_framework(path, judging->analysis->sources[file].current))
        set_scope(judging->analysis, file, SCOPE_TEST_CODE);
    else
        judge_by_tests(judging, file);
    hide_lines_without_code(judging->analysis, file);
}

static size_t foreign_root_length(const Spectrum *spectrum) {
    const char *first = NULL;
    size_t shared = 0;
    VEC_EACH(path, &spectrum->files.strings) {
        if (**path != '/' || path_is_system(*path))
            continue;
        shared = path_shared_folder(first ? first : *path, *path, first ? shared : strlen(*path));
        first = *path;
    }
    return shared;
}

static void gather_words(const Spectrum *spectrum, struct names *words) {
    g_autoptr(GString) word = g_string_new(NULL);
    VEC_EACH(run, &spectrum->runs)
        for (const char *at = run->name; *at;) {
            size_t length = strspn(at, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_");
            names_add(words,
                      g_string_append_len(g_string_truncate(word, 0), at, (gssize)length)->str);
            at += MAX(length, 1);
        }
}

// The patterns given now, or else the saved ones.
static GPtrArray *choose_patterns(const Analysis *analysis, const struct analysis_options *options,
                                  const char *topic, char *const *given, GError **error) {
    const char *root = analysis_root(analysis);
    if (root && options->save_paths && !store_change(root, topic, STORE_REPLACE, given, error))
        return NULL;
    if (root && !options->include && !options->exclude)
        return store_list(root, topic, error);
    GPtrArray *patterns = strings_new();
    for (; given && *given; given++)
        g_ptr_array_add(patterns, g_strdup(*given));
    return patterns;
}

bool scopes_judge(Analysis *analysis, const struct analysis_options *options, GError **error) {
    g_autoptr(GPtrArray) include =
        choose_patterns(analysis, options, "include", options->include, error);
    g_autoptr(GPtrArray) exclude =
        include ? choose_patterns(analysis, options, "exclude", options->exclude, error) : NULL;
    if (!exclude)
        return false;
    const Spectrum *spectrum = analysis->spectrum;
    struct judging judging = {.analysis = analysis,
                              .include = include,
                              .exclude = exclude,
                              .foreign_root = foreign_root_length(spectrum)};
    analysis->scopes = g_new0(uint8_t, spectrum_line_count(spectrum));
    for (size_t file = 0; file < spectrum_file_count(spectrum); file++)
        judging.has_source |= analysis->sources[file].current != NULL;
    gather_words(spectrum, &judging.suite_words);
    parallel_for(spectrum_file_count(spectrum), judge_file, &judging);
    names_clear(&judging.suite_words);

    for (size_t line = 0; line < spectrum_line_count(spectrum); line++)
        analysis->scope_counts[analysis->scopes[line]]++;
    bool nothing_else = analysis->scope_counts[SCOPE_RANKED] == 0;
    if (nothing_else && analysis->scope_counts[SCOPE_TEST_CODE] == 0)
        warn(analysis->warnings, "Every covered file is left out. Check --include and --exclude; "
                                 "--save alone forgets saved ones.");
    else if (nothing_else && !options->with_test_code)
        warn(analysis->warnings, "The coverage has nothing but test code, so that is ranked. Check "
                                 "that the code under test is measured.");
    analysis_rank_test_code(analysis, options->with_test_code || nothing_else);
    return true;
}

enum scope analysis_scope(const Analysis *analysis, uint32_t line) {
    enum scope scope = analysis->scopes[line];
    return scope == SCOPE_TEST_CODE && analysis->ranks_test_code ? SCOPE_RANKED : scope;
}

size_t analysis_count_lines(const Analysis *analysis, enum scope scope) {
    if (scope == SCOPE_RANKED)
        return analysis->ranked_lines.count;
    return scope == SCOPE_TEST_CODE && analysis->ranks_test_code ? 0
                                                                 : analysis->scope_counts[scope];
}

char *analysis_describe_left_out(const Analysis *analysis) {
    static const char *const kinds[SCOPE_COUNT] = {NULL, "test code", "system headers",
                                                   "excluded paths"};
    g_autoptr(GPtrArray) parts = strings_new();
    for (int scope = SCOPE_TEST_CODE; scope <= SCOPE_EXCLUDED; scope++) {
        size_t count = analysis_count_lines(analysis, scope);
        if (count > 0)
            g_ptr_array_add(
                parts, g_strdup_printf("%zu line%s of %s", count, plural(count), kinds[scope]));
    }
    return parts->len > 0 ? text_list(parts, parts->len) : NULL;
}

bool analysis_ranks_test_code(const Analysis *analysis) {
    return analysis->ranks_test_code;
}

void analysis_rank_test_code(Analysis *analysis, bool ranked) {
    scorings_clear(analysis);
    analysis->ranks_test_code = ranked;
    analysis->ranked_lines.count = 0;
    for (size_t i = 0; i < spectrum_line_count(analysis->spectrum); i++)
        if (analysis_scope(analysis, analysis->order.elements[i]) == SCOPE_RANKED)
            VEC_PUSH(&analysis->ranked_lines, analysis->order.elements[i]);
    // What the evidence has worked out is about the lines that were ranked.
    if (analysis->evidence)
        evidence_renew(analysis);
}
