// Any other text that the user names, such as a CI log. It is one failure, whose output is the
// lines that name places. It is not in the table of formats, or every file of a folder would be
// one.
#include "base/text.h"
#include "formats/format.h"
#include "spectrum/frames.h"

static bool recognise(const char *head, size_t length) {
    return g_regex_match_simple("fail|error|traceback|exception|panic|^.*\\n.*\\n.*\\n.*\\n", head,
                                G_REGEX_RAW | G_REGEX_CASELESS, 0);
}

static bool read_log(struct reading *reading, GError **error) {
    g_autoptr(GString) output = g_string_new(NULL);
    for (const char *line; (line = stream_line(reading->stream, NULL));) {
        g_autofree char *plain =
            strchr(line, '.') && !strstr(line, "arning") ? text_plain_output(line) : NULL;
        g_auto(trace_vec) places = trace_read(plain);
        if (plain && places.count > 0) {
            output_append(output, plain, strlen(plain));
            output_append(output, "\n", 1);
        }
    }
    if (output->len == 0) {
        g_autofree char *known = format_names();
        return stream_check(reading->stream, error) &&
               fail(error,
                    "%s: is not coverage or test results, or a log with a stack trace. Hotline "
                    "reads %s.",
                    stream_path(reading->stream), known);
    }
    VEC_PUSH(&reading->results,
             (struct result){.name = g_path_get_basename(stream_path(reading->stream)),
                             .verdict = VERDICT_FAILED});
    result_take_output(VEC_LAST(&reading->results), output);
    return true;
}

const struct format log_format = {
    .name = "a log", .role = ROLE_FAILURES, .recognise = recognise, .read = read_log};
