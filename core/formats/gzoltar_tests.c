// GZoltar's tests.csv: "name,outcome,runtime,stacktrace", one test a line. GZoltar quotes nothing,
// and names and traces hold commas, so a row is split at its outcome.
#include "base/text.h"
#include "formats/format.h"

static const char SEPARATORS[] = ",;\t";

// Moves past `word`, its quotes and the separator after it. NULL when the field is something else.
static const char *skip_field(const char *text, const char *word) {
    text = text_after(text + strspn(text, "\" "), word);
    text = text ? text + strspn(text, "\" ") : NULL;
    if (!text || !(strchr(SEPARATORS, *text) || strchr("\r\n", *text)))
        return NULL;
    return *text ? text + 1 : text;
}

static bool is_header(const char *line) {
    const char *second = skip_field(line, "name");
    return second && skip_field(second, "outcome");
}

static bool recognise(const char *head, size_t length) {
    return is_header(head);
}

// A spreadsheet that saves the file again adds quotes.
static char *unquote(const char *text, size_t length) {
    bool quoted = length >= 2 && text[0] == '"' && text[length - 1] == '"';
    GString *field = g_string_new_len(text + quoted, (gssize)(quoted ? length - 2 : length));
    if (quoted)
        g_string_replace(field, "\"\"", "\"", 0);
    return g_strstrip(g_string_free(field, false));
}

// GZoltar joins a trace's lines with spaces.
static void restore_trace(const char *text, struct result *result) {
    g_autofree char *trace = unquote(text, strlen(text));
    g_autoptr(GString) output = g_string_new(NULL);
    output_append(output, trace, strlen(trace));
    g_string_replace(output, " \tat ", "\n\tat ", 0);
    g_string_replace(output, " Caused by: ", "\nCaused by: ", 0);
    result_take_output(result, output);
}

static bool parse_row(const char *line, struct result *result) {
    for (const char *end = strpbrk(line, SEPARATORS); end; end = strpbrk(end + 1, SEPARATORS)) {
        const char *passed = skip_field(end + 1, "PASS");
        const char *runtime = passed ? passed : skip_field(end + 1, "FAIL");
        if (!runtime)
            continue;
        *result = (struct result){.name = unquote(line, (size_t)(end - line)),
                                  .verdict = passed ? VERDICT_PASSED : VERDICT_FAILED};
        const char *trace = strchr(runtime, *end);
        if (trace)
            restore_trace(trace + 1, result);
        return true;
    }
    return false;
}

static bool read_tests(struct reading *reading, GError **error) {
    for (const char *line; (line = stream_line(reading->stream, NULL));) {
        struct result result;
        if (!line[strspn(line, " \t,;\"")] || is_header(line))
            continue;
        if (!parse_row(line, &result))
            return stream_fail(
                reading->stream, error,
                "the row has no PASS or FAIL outcome, or is cut off. Run GZoltar again.");
        VEC_PUSH(&reading->results, result);
    }
    return true;
}

const struct format gzoltar_tests_format = {
    .name = "GZoltar tests.csv", .role = ROLE_RESULTS, .recognise = recognise, .read = read_tests};
