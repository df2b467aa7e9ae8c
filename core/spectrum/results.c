#include "spectrum/results.h"

#include "base/text.h"

void results_clear(result_vec *results) {
    VEC_EACH(result, results) {
        g_free(result->name);
        g_free(result->output);
    }
    VEC_FREE(results);
}

void output_append(GString *output, const char *text, size_t length) {
    if (output->len >= RESULT_MAX_OUTPUT)
        return;
    g_string_append_len(output, text, (gssize)MIN(length, RESULT_MAX_OUTPUT - output->len));
    if (output->len >= RESULT_MAX_OUTPUT)
        g_string_append(output, "\n[the rest is cut]");
}

void result_take_output(struct result *result, GString *output) {
    g_autofree char *plain = text_plain_output(output->str);
    if (*plain) {
        g_free(result->output);
        result->output = g_steal_pointer(&plain);
    }
    g_string_truncate(output, 0);
}

char *output_excerpt(const char *output, enum verdict verdict) {
    g_autofree char *plain = text_plain_output(output);
    int half = RESULT_MAX_OUTPUT / (verdict == VERDICT_PASSED ? 32 : 2);
    size_t length = strlen(plain);
    if (length <= 2 * (size_t)half)
        return length > 0 ? g_steal_pointer(&plain) : NULL;
    return g_strdup_printf("%.*s\n[output left out]\n%s", half, plain, plain + length - half);
}
