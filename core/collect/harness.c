#include "collect/harness.h"

#include "base/files.h"
#include "base/text.h"
#include "base/words.h"
#include "collect/adapters/protocol.h"
#include "formats/tap.h"

#include <regex.h>

#define TAP_RESULT "^(not )?ok( |$)"
#define PLAN "^1\\.\\.[0-9]|^\\[=+\\] .*Running [0-9]"
#define UNITY(verdict) ":[0-9]+:([^:]*):" verdict "|^(IGNORE_)?TEST(\\(.*\\)) " verdict "$"

// POSIX extended expressions. The first group that matched any text is the case's name.
static const char *const KNOWN[][CASE_PATTERN_COUNT] = {
    {NULL, UNITY("PASS"), UNITY("FAIL"), UNITY("IGNORE")},
    {"^\\[ RUN +\\] ([^,]+)", "\\[ +OK \\] (.*)",
     "\\[ +FAILED +\\] (.*)|\\[ +ERROR +\\] ([A-Za-z_].*)", "\\[ +SKIPPED +\\] (.*)"},
    {NULL, "^PASS ([^ :]+):", "^FAIL ([^ :]+):", "^SKIP ([^ :]+):"},
};

struct harness {
    regex_t compiled[CASE_PATTERN_COUNT];
    bool has[CASE_PATTERN_COUNT];
};

struct harnesses {
    struct harness items[G_N_ELEMENTS(KNOWN)];
    size_t count;
    bool reads_tap;
    GString *results, *notes;
};

static bool add_harness(Harnesses *harnesses, const char *const *patterns, GError **error) {
    struct harness *harness = &harnesses->items[harnesses->count++];
    for (int i = 0; i < CASE_PATTERN_COUNT; i++) {
        if (!patterns[i])
            continue;
        if (!(harness->has[i] = regcomp(&harness->compiled[i], patterns[i], REG_EXTENDED) == 0))
            return fail_as(error, ERROR_USAGE,
                           "\"%s\" is not an extended regular expression, as `grep -E` takes",
                           patterns[i]);
        GString *all = i == CASE_START ? harnesses->notes : harnesses->results;
        g_string_append_printf(all, "%s%s", all->len ? "|" : "", patterns[i]);
    }
    return true;
}

Harnesses *harnesses_new(const Recipe *recipe, GError **error) {
    g_autoptr(Harnesses) harnesses = g_new0(Harnesses, 1);
    bool is_own = recipe->patterns[CASE_PASS] || recipe->patterns[CASE_FAIL];
    harnesses->reads_tap = !is_own;
    harnesses->results = g_string_new(is_own ? "" : TAP_RESULT);
    harnesses->notes = g_string_new(PLAN);
    for (size_t i = 0; i < (is_own ? 1 : G_N_ELEMENTS(KNOWN)); i++)
        if (!add_harness(harnesses, is_own ? (const char *const *)recipe->patterns : KNOWN[i],
                         error))
            return NULL;
    return g_steal_pointer(&harnesses);
}

void harnesses_free(Harnesses *harnesses) {
    if (!harnesses)
        return;
    for (size_t i = 0; i < harnesses->count; i++)
        for (int kind = 0; kind < CASE_PATTERN_COUNT; kind++)
            if (harnesses->items[i].has[kind])
                regfree(&harnesses->items[i].compiled[kind]);
    g_string_free(harnesses->results, true);
    g_string_free(harnesses->notes, true);
    g_free(harnesses);
}

void harnesses_export(const Harnesses *harnesses, GStrv *environment) {
    environment_set(environment, PROTOCOL_RESULTS, "%s", harnesses->results->str);
    environment_set(environment, PROTOCOL_NOTES, "%s", harnesses->notes->str);
}

static char *match_name(const regex_t *pattern, const char *line) {
    regmatch_t groups[10];
    if (regexec(pattern, line, G_N_ELEMENTS(groups), groups, 0) != 0)
        return NULL;
    for (size_t i = 1; i < G_N_ELEMENTS(groups); i++)
        if (groups[i].rm_eo > groups[i].rm_so)
            return g_strstrip(
                g_strndup(line + groups[i].rm_so, (size_t)(groups[i].rm_eo - groups[i].rm_so)));
    return g_strdup("");
}

bool harnesses_read(const Harnesses *harnesses, const char *line, struct case_line *found) {
    static const enum verdict verdicts[CASE_PATTERN_COUNT] = {VERDICT_UNKNOWN, VERDICT_PASSED,
                                                              VERDICT_FAILED, VERDICT_SKIPPED};
    struct result result;
    if (harnesses->reads_tap && g_ascii_islower(*line) && tap_parse_result(line, 0, &result)) {
        *found = (struct case_line){
            .name = result.name, .verdict = result.verdict, .details_follow = true};
        return true;
    }
    // A loose pattern for passes may match a failure too, so the later kinds go first.
    for (const struct harness *harness = harnesses->items;
         harness < harnesses->items + harnesses->count; harness++)
        for (int kind = CASE_PATTERN_COUNT; kind-- > 0;) {
            char *name = harness->has[kind] ? match_name(&harness->compiled[kind], line) : NULL;
            *found = (struct case_line){
                .name = name, .verdict = verdicts[kind], .needs_start = harness->has[CASE_START]};
            if (name)
                return true;
        }
    return false;
}

uint32_t harness_plan(const char *line) {
    const char *running = line[0] == '[' ? strstr(line, "Running ") : NULL;
    const char *digits = running ? running + strlen("Running ") : text_after(line, "1..");
    uint32_t count = 0;
    return digits && text_read_uint(&digits, &count) ? count : 0;
}

const char *harness_case_on(const frame_vec *stack) {
    for (size_t i = 1; i < stack->count; i++) {
        const char *caller = stack->items[i].function;
        if (caller && text_is_one_of(caller, "UnityDefaultTestRun UnityTestRunner run_test"))
            return stack->items[i - 1].function;
        // greatest's cases are called by their suite.
        if (i > 1 && g_strcmp0(caller, "greatest_run_suite") == 0)
            return stack->items[i - 2].function;
    }
    return NULL;
}

uint32_t harness_count_cases(const frame_vec *stack) {
    g_autoptr(GRegex) call = g_regex_new("^[ \\t]*(RUN_TEST\\w*|run_test) *\\(",
                                         G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_auto(Names) paths = {0};
    VEC_EACH(frame, stack)
        if (frame->path && !g_str_has_suffix(frame->path, ".h"))
            names_add(&paths, frame->path);
    uint32_t count = 0;
    VEC_EACH(path, &paths.strings) {
        g_autofree char *text = NULL;
        g_autoptr(GMatchInfo) match = NULL;
        if (g_file_get_contents(*path, &text, NULL, NULL))
            for (g_regex_match(call, text, 0, &match); g_match_info_matches(match);
                 g_match_info_next(match, NULL))
                count++;
    }
    return count;
}
