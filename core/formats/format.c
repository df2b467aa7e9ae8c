#include "formats/format.h"

#include "base/text.h"

// Results are applied in this order, and the loosest recognisers come last.
const struct format *const FORMATS[] = {
    &run_format,
    &coverage_py_format,
    &cobertura_format,
    &go_profile_format,
    &gcov_json_format,
    &lcov_format,
    &junit_format,
    &gzoltar_tests_format,
    &gzoltar_spectra_format,
    &gzoltar_matrix_format,
    &tap_format,
    &traces_format,
    NULL,
};

const struct format *format_recognise(const Stream *stream) {
    size_t length = 0;
    const char *head = stream_head(stream, &length);
    size_t blank = strspn(head, " \t\r\n");
    for (const struct format *const *format = FORMATS; *format; format++)
        if ((*format)->recognise(head + blank, length - blank))
            return *format;
    return NULL;
}

char *format_names(void) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct format *const *format = FORMATS; *format; format++)
        g_ptr_array_add(names, (char *)(*format)->name);
    return text_list(names, names->len);
}

bool head_has_line(const char *head, bool (*test)(const char *line)) {
    for (; *head; head += strspn(head, " \t\r\n")) {
        if (test(head))
            return true;
        head += strcspn(head, "\r\n");
    }
    return false;
}

bool input_read(struct input *input, struct reading *reading, GError **error) {
    g_autoptr(Stream) stream = input->piped ? g_steal_pointer(&input->piped)
                                            : stream_open(input->path, reading->progress, error);
    input->was_read = true;
    reading->stream = stream;
    reading->test_name = input->test_name;
    return stream && input->format->read(reading, error) && stream_check(stream, error) &&
           (!reading->coverage || builder_check(reading->coverage, input->path, error));
}
