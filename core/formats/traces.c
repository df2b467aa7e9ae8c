// Stack traces alone, each after a line "--- Class::method", as Defects4J lists failing tests.
#include "base/text.h"
#include "formats/format.h"

// A diff's "--- a/file" is no heading.
static bool is_heading(const char *line) {
    if (!g_str_has_prefix(line, "--- "))
        return false;
    const char *name = text_skip_space(line + 4);
    size_t length = strcspn(name, " \t\r\n");
    return memmem(name, length, "::", 2) || memchr(name, '#', length);
}

static bool recognise(const char *head, size_t length) {
    return is_heading(head);
}

static bool read_traces(struct reading *reading, GError **error) {
    g_autoptr(GString) output = g_string_new(NULL);
    bool in_trace = false;
    size_t length = 0;
    for (const char *line; (line = stream_line(reading->stream, &length));) {
        const char *text = text_skip_space(line);
        if (!is_heading(text)) {
            output_append(output, line, length);
            output_append(output, "\n", 1);
            continue;
        }
        if (in_trace)
            result_take_output(VEC_LAST(&reading->results), output);
        VEC_PUSH(&reading->results, (struct result){.name = g_strstrip(g_strdup(text + 4)),
                                                    .verdict = VERDICT_FAILED});
        in_trace = true;
    }
    if (in_trace)
        result_take_output(VEC_LAST(&reading->results), output);
    return true;
}

const struct format traces_format = {
    .name = "stack traces", .role = ROLE_FAILURES, .recognise = recognise, .read = read_traces};
