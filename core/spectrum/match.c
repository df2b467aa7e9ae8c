// Names are compared in ever looser spellings. A looser one is tried only on what is still
// unmatched, and never decides between tests whose verdicts differ.
#include "spectrum/match.h"

#include "base/text.h"

// How many leading parts of a name, such as packages and classes, the other side may lack.
enum {
    MAX_DROPPED_PARTS = 24
};

enum side {
    RUNS,
    RESULTS,
    SIDES
};

// Writes a name's key. An empty key matches nothing.
typedef void spell(const char *name, GString *key);

struct spelling {
    spell *write;
    char separator;       // between a key's parts; 0 compares whole names only
    bool drops_arguments; // from results, so that several may well share a run
};

struct matcher {
    Spectrum *spectrum;
    const result_vec *results;
    index_vec open[SIDES]; // what has no partner yet
    bool *settled[SIDES];
    bool *placed; // results that a run stands for
    GPtrArray *merged, *ambiguous, *contradicted;
};

struct group {
    index_vec members[SIDES];
};

// lcov allows only letters, digits and underscores, and replaces each other byte.
static void write_as_lcov(const char *name, GString *key) {
    for (; *name; name++)
        g_string_append_c(key, g_ascii_isalnum(*name) ? *name : '_');
}

// A name that lcov would keep waits for lcov's spelling, which shows whether others collide with
// it.
static void write_if_punctuated(const char *name, GString *key) {
    write_as_lcov(name, key);
    g_string_assign(key, strcmp(key->str, name) == 0 ? "" : name);
}

// "tests/test_a.py::Suite::test[a/b]" and "Suite#test()" take dots, as in a JUnit report.
static void write_dotted(const char *name, GString *key) {
    while (*name && *name != '[' && *name != '(') {
        if (g_str_has_prefix(name, ".py::"))
            name += strlen(".py");
        size_t separators = strspn(name, ":/\\#$.");
        g_string_append_c(key, separators ? '.' : *name);
        name += MAX(separators, 1);
    }
    g_string_append(key, g_str_has_prefix(name, "()") ? name + 2 : name);
}

// Keeps one underscore between words, but all of them before a number: "[-1]" is not "[1]".
static void write_words_and_signs(const char *name, GString *key) {
    g_autoptr(GString) plain = g_string_new(NULL);
    write_as_lcov(name, plain);
    g_string_replace(plain, "_py__", "_", 1);
    for (const char *at = plain->str; *at;) {
        size_t gap = strspn(at, "_");
        g_string_append_len(key, at, gap && !g_ascii_isalpha(at[gap]) ? (gssize)gap : 1);
        at += MAX(gap, 1);
    }
}

static void write_words(const char *name, GString *key) {
    g_autoptr(GString) plain = g_string_new(NULL);
    write_words_and_signs(name, plain);
    for (const char *at = plain->str; *at; at++)
        if (*at != '_' || (key->len > 0 && at[1] && at[1] != '_'))
            g_string_append_c(key, g_ascii_tolower(*at));
}

static const struct spelling SPELLINGS[] = {
    {.write = write_if_punctuated},
    {.write = write_as_lcov},
    {.write = write_dotted, .separator = '.'},
    {.write = write_words_and_signs},
    // coverage.py's `dynamic_context = test_function` has one context for all of a test's cases.
    {.write = write_dotted, .separator = '.', .drops_arguments = true},
    {.write = write_words_and_signs, .separator = '_'},
    {.write = write_words, .separator = '_'},
};

static void write_key(const struct matcher *matcher, const struct spelling *spelling,
                      enum side side, uint32_t index, GString *key) {
    g_string_truncate(key, 0);
    spelling->write(side == RUNS ? matcher->spectrum->runs.items[index].name
                                 : matcher->results->items[index].name,
                    key);
    if (side == RESULTS && spelling->drops_arguments)
        g_string_truncate(key, strcspn(key->str, "[("));
}

// A failure outranks a pass, and a pass a skip.
static void apply_result(struct run *run, const struct result *result) {
    if (run->verdict != VERDICT_FAILED &&
        (run->verdict != VERDICT_PASSED || result->verdict == VERDICT_FAILED))
        run->verdict = result->verdict;
    run->flaky |= result->flaky;
    if (result->output && (!run->output || strlen(result->output) > strlen(run->output))) {
        g_free(run->output);
        run->output = g_strdup(result->output);
    }
}

static void join(struct matcher *matcher, struct run *run, const index_vec *results) {
    const struct result *first = &matcher->results->items[results->items[0]];
    if (results->count > 1) {
        g_ptr_array_add(matcher->merged, g_strdup(run->name));
    } else if (run->verdict != VERDICT_UNKNOWN) {
        if (run->verdict != first->verdict)
            g_ptr_array_add(matcher->contradicted, g_strdup(run->name));
    } else if (!strstr(run->name, "::")) {
        // The report has the name that users know, unless coverage has the runner's own id.
        g_free(run->name);
        run->name = g_strdup(first->name);
    }
    VEC_EACH(index, results) {
        apply_result(run, &matcher->results->items[*index]);
        matcher->placed[*index] = true;
    }
}

static void settle(struct matcher *matcher, const struct group *group,
                   const struct spelling *spelling) {
    const index_vec *results = &group->members[RESULTS];
    if (group->members[RUNS].count != 1 || results->count == 0)
        return;
    bool agree = true;
    VEC_EACH(index, results) {
        agree &= matcher->results->items[*index].verdict ==
                 matcher->results->items[results->items[0]].verdict;
        matcher->settled[RESULTS][*index] = true;
    }
    uint32_t index = group->members[RUNS].items[0];
    matcher->settled[RUNS][index] = true;
    struct run *run = &matcher->spectrum->runs.items[index];
    if (agree || spelling->drops_arguments)
        join(matcher, run, results);
    else
        g_ptr_array_add(matcher->ambiguous, g_strdup(run->name));
}

// The number of the longest ending of `key` that is in `keys`.
static uint32_t find_ending(const struct names *keys, const char *key, char separator) {
    uint32_t found = names_find(keys, key);
    for (int dropped = 0; found == NONE && separator && dropped < MAX_DROPPED_PARTS; dropped++) {
        key = strchr(key, separator);
        if (!key)
            break;
        found = names_find(keys, ++key);
    }
    return found;
}

static void drop_settled(struct matcher *matcher, enum side side) {
    index_vec *open = &matcher->open[side];
    size_t kept = 0;
    VEC_EACH(index, open)
        if (!matcher->settled[side][*index])
            open->items[kept++] = *index;
    open->count = kept;
}

// Groups the whole names of one side with those of the other that are, or end in, the same.
static void match_round(struct matcher *matcher, const struct spelling *spelling, enum side whole,
                        char separator) {
    enum side other = whole == RUNS ? RESULTS : RUNS;
    if (matcher->open[RUNS].count == 0 || matcher->open[RESULTS].count == 0)
        return;
    g_auto(Names) keys = {0};
    g_autofree struct group *groups = g_new0(struct group, matcher->open[whole].count);
    g_autoptr(GString) key = g_string_new(NULL);
    VEC_EACH(index, &matcher->open[whole]) {
        write_key(matcher, spelling, whole, *index, key);
        uint32_t group = key->len > 0 ? names_add(&keys, key->str) : NONE;
        if (group != NONE)
            VEC_PUSH(&groups[group].members[whole], *index);
    }
    VEC_EACH(index, &matcher->open[other]) {
        write_key(matcher, spelling, other, *index, key);
        uint32_t group = find_ending(&keys, key->str, separator);
        if (group != NONE)
            VEC_PUSH(&groups[group].members[other], *index);
    }
    for (size_t i = 0; i < keys.strings.count; i++) {
        settle(matcher, &groups[i], spelling);
        VEC_FREE(&groups[i].members[RUNS]);
        VEC_FREE(&groups[i].members[RESULTS]);
    }
    drop_settled(matcher, RUNS);
    drop_settled(matcher, RESULTS);
}

static void append_unplaced(const struct matcher *matcher) {
    for (size_t i = 0; i < matcher->results->count; i++) {
        if (matcher->placed[i])
            continue;
        struct run run = {.name = g_strdup(matcher->results->items[i].name)};
        apply_result(&run, &matcher->results->items[i]);
        VEC_PUSH(&matcher->spectrum->runs, run);
    }
}

void spectrum_match_results(Spectrum *spectrum, const result_vec *results, GPtrArray *warnings) {
    g_autofree bool *settled_runs = g_new0(bool, spectrum->runs.count + 1);
    g_autofree bool *settled_results = g_new0(bool, results->count + 1);
    g_autofree bool *placed = g_new0(bool, results->count + 1);
    g_autoptr(GPtrArray) merged = strings_new();
    g_autoptr(GPtrArray) ambiguous = strings_new();
    g_autoptr(GPtrArray) contradicted = strings_new();
    struct matcher matcher = {
        .spectrum = spectrum,
        .results = results,
        .settled = {settled_runs, settled_results},
        .placed = placed,
        .merged = merged,
        .ambiguous = ambiguous,
        .contradicted = contradicted,
    };
    for (uint32_t run = 0; run < spectrum->runs.count; run++)
        if (!spectrum->runs.items[run].unnamed)
            VEC_PUSH(&matcher.open[RUNS], run);
    for (uint32_t result = 0; result < results->count; result++)
        VEC_PUSH(&matcher.open[RESULTS], result);

    for (const struct spelling *spelling = SPELLINGS;
         spelling < SPELLINGS + G_N_ELEMENTS(SPELLINGS); spelling++) {
        match_round(&matcher, spelling, RUNS, 0);
        for (int whole = 0; whole < SIDES && spelling->separator; whole++)
            match_round(&matcher, spelling, whole, spelling->separator);
    }
    VEC_FREE(&matcher.open[RUNS]);
    VEC_FREE(&matcher.open[RESULTS]);

    warn_about(
        warnings, merged,
        "Coverage that several tests share counts as one test, failing if any of them failed",
        "Record it under each test's full name to tell them apart.");
    warn_about(warnings, ambiguous,
               "Left out as ambiguous, because the name fits tests with different verdicts",
               "Give those tests names that differ in letters or digits.");
    warn_about(warnings, contradicted,
               "The inputs disagree on the verdict; a failure in any of them counts",
               "Check that they come from the same test run.");
    append_unplaced(&matcher);
}
