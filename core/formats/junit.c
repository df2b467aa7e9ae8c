// JUnit XML, as pytest, Surefire, GoogleTest, CTest and jest-junit write it. Entities that a
// document defines for itself are never expanded, and nothing is fetched.
#include "base/text.h"
#include "formats/format.h"
#include "formats/xml.h"

struct junit {
    result_vec *results;
    struct names keys;     // of this file's cases, to notice a test that ran again
    index_vec key_results; // each key's result
    GPtrArray *repeated;
    GString *suite, *output, *printed;
    char *message;        // of the failure being read
    size_t failure_start; // where its text starts in `output`
    GString *collecting;  // where text goes now, or NULL
    struct result test;   // has a name while inside a case
};

static bool recognise(const char *head, size_t length) {
    return *head == '<' && (xml_root_is(head, "testsuite") || xml_root_is(head, "testsuites"));
}

static void start_case(struct junit *junit, const struct xml_tag *tag) {
    g_autofree char *owner = xml_attribute(tag, "classname");
    g_autofree char *name = xml_attribute(tag, "name");
    g_autofree char *status = xml_attribute(tag, "status");
    g_autofree char *outcome = xml_attribute(tag, "result");
    g_strstrip(owner);
    g_strstrip(name);
    // CTest and jest-junit repeat the name as the class.
    bool is_qualified = !*owner || strcmp(owner, name) == 0 ||
                        (g_str_has_prefix(name, owner) && name[strlen(owner)] == ' ');
    g_free(junit->test.name);
    junit->test =
        (struct result){.name = is_qualified ? g_strdup(name) : g_strconcat(owner, ".", name, NULL),
                        .verdict = VERDICT_PASSED};
    if (text_is_one_of(status, "notrun disabled skipped") ||
        text_is_one_of(outcome, "skipped suppressed"))
        junit->test.verdict = VERDICT_SKIPPED;
    else if (text_is_one_of(status, "fail failed"))
        junit->test.verdict = VERDICT_FAILED;
}

static void start_element(void *context, const struct xml_tag *tag) {
    struct junit *junit = context;
    if (strcmp(tag->name, "testsuite") == 0) {
        g_autofree char *name = xml_attribute(tag, "name");
        g_string_assign(junit->suite, name);
    } else if (strcmp(tag->name, "testcase") == 0) {
        start_case(junit, tag);
    } else if (!junit->test.name) {
        return;
    } else if (text_is_one_of(tag->name, "failure error")) {
        junit->test.verdict = VERDICT_FAILED;
        g_free(junit->message);
        junit->message = xml_attribute(tag, "message");
        junit->failure_start = junit->output->len;
        junit->collecting = junit->output;
    } else if (strcmp(tag->name, "skipped") == 0 && junit->test.verdict != VERDICT_FAILED) {
        junit->test.verdict = VERDICT_SKIPPED;
    } else if (text_is_one_of(tag->name, "flakyFailure flakyError")) {
        junit->test.flaky = true;
    } else if (text_is_one_of(tag->name, "system-out system-err")) {
        junit->collecting = junit->printed;
    }
}

// Most writers repeat the message in the text; then it is not shown twice.
static void end_failure(struct junit *junit) {
    const char *text = junit->output->str + junit->failure_start;
    g_autofree char *message = g_steal_pointer(&junit->message);
    message[strcspn(message, "\n")] = '\0';
    if (!strstr(text, message) && junit->output->len < RESULT_MAX_OUTPUT) {
        g_autofree char *line = g_strdup_printf("%.1000s\n", message);
        g_string_insert(junit->output, (gssize)junit->failure_start, line);
    }
    output_append(junit->output, "\n", 1);
}

// A runner that retries writes a case for each attempt, and the last one counts. pytest also
// writes a second one when a failed test's teardown fails.
static void add_attempt(struct junit *junit, struct result *earlier, struct result *test) {
    test->flaky |=
        earlier->flaky || earlier->verdict != VERDICT_FAILED || test->verdict != VERDICT_FAILED;
    test->flaky &= earlier->verdict != VERDICT_SKIPPED && test->verdict != VERDICT_SKIPPED;
    if (test->verdict == VERDICT_SKIPPED)
        test->verdict = earlier->verdict;
    if (earlier->output) {
        g_free(test->output);
        test->output = earlier->output;
    }
    if (test->flaky && !earlier->flaky)
        g_ptr_array_add(junit->repeated, g_strdup(test->name));
    g_free(earlier->name);
    *earlier = *test;
}

static void end_case(struct junit *junit) {
    if (junit->test.verdict == VERDICT_FAILED) {
        output_append(junit->output, junit->printed->str, junit->printed->len);
        result_take_output(&junit->test, junit->output);
    }
    g_string_truncate(junit->output, 0);
    g_string_truncate(junit->printed, 0);
    g_autofree char *key = g_strconcat(junit->suite->str, "\n", junit->test.name, NULL);
    uint32_t number = names_add(&junit->keys, key);
    if (number < junit->key_results.count) {
        add_attempt(junit, &junit->results->items[junit->key_results.items[number]], &junit->test);
    } else {
        VEC_PUSH(&junit->key_results, (uint32_t)junit->results->count);
        VEC_PUSH(junit->results, junit->test);
    }
    junit->test = (struct result){0};
}

static void end_element(void *context, const char *name) {
    struct junit *junit = context;
    junit->collecting = NULL;
    if (junit->message && text_is_one_of(name, "failure error"))
        end_failure(junit);
    else if (junit->test.name && strcmp(name, "testcase") == 0) {
        g_clear_pointer(&junit->message, g_free);
        end_case(junit);
    }
}

static void add_text(void *context, const char *text, size_t length) {
    const struct junit *junit = context;
    if (junit->collecting)
        output_append(junit->collecting, text, length);
}

static bool read_junit(struct reading *reading, GError **error) {
    static const struct xml_handlers handlers = {
        .start = start_element, .end = end_element, .text = add_text};
    g_autoptr(GString) suite = g_string_new(NULL);
    g_autoptr(GString) output = g_string_new(NULL);
    g_autoptr(GString) printed = g_string_new(NULL);
    g_autoptr(GPtrArray) repeated = strings_new();
    struct junit junit = {.results = &reading->results,
                          .suite = suite,
                          .output = output,
                          .printed = printed,
                          .repeated = repeated};
    bool ok = xml_read(reading->stream, &handlers, &junit, error);
    warn_about(reading->warnings, repeated,
               "Listed more than once, so taken as rerun and counted by the last verdict", "");
    names_clear(&junit.keys);
    VEC_FREE(&junit.key_results);
    g_free(junit.test.name);
    g_free(junit.message);
    return ok;
}

const struct format junit_format = {
    .name = "JUnit XML", .role = ROLE_RESULTS, .recognise = recognise, .read = read_junit};
