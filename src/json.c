#include "src/json.h"

#include "base/text.h"

#include <math.h>

// Deeper values share a line, which gives each element of a report a line of its own.
enum {
    DEEPEST_BREAK = 2
};

// Whatever a terminal could obey is escaped.
static void write_string(FILE *out, const char *text) {
    const char *end = text + strlen(text);
    putc_unlocked('"', out);
    while (text < end) {
        const char *start = text;
        if (g_ascii_isprint(*text)) {
            if (*text == '"' || *text == '\\')
                putc_unlocked('\\', out);
            putc_unlocked(*text++, out);
            continue;
        }
        gunichar character = g_utf8_get_char_validated(text, end - text);
        gunichar safe = text_next(&text, end);
        if (safe == character && character != '\t')
            fwrite(start, 1, (size_t)(text - start), out);
        else
            fprintf(out, "\\u%04x", character <= UINT16_MAX ? character : safe);
    }
    putc_unlocked('"', out);
}

static void begin_value(struct json *json, const char *key) {
    if (json->needs_comma)
        fputs(json->depth > DEEPEST_BREAK ? ", " : ",", json->out);
    if (json->depth > 0 && json->depth <= DEEPEST_BREAK)
        fprintf(json->out, "\n%*s", 2 * json->depth, "");
    if (key) {
        write_string(json->out, key);
        fputs(": ", json->out);
    }
    json->needs_comma = true;
}

void json_open(struct json *json, const char *key, char bracket) {
    begin_value(json, key);
    putc(bracket, json->out);
    json->depth++;
    json->needs_comma = false;
}

void json_close(struct json *json, char bracket) {
    if (json->depth-- <= DEEPEST_BREAK && json->needs_comma)
        fprintf(json->out, "\n%*s", 2 * json->depth, "");
    putc(bracket, json->out);
    json->needs_comma = true;
    if (json->depth == 0)
        putc('\n', json->out);
}

void json_string(struct json *json, const char *key, const char *value) {
    begin_value(json, key);
    if (value)
        write_string(json->out, value);
    else
        fputs("null", json->out);
}

void json_number(struct json *json, const char *key, double value) {
    char buffer[G_ASCII_DTOSTR_BUF_SIZE];
    begin_value(json, key);
    fputs(isfinite(value) ? text_number(value, buffer) : "null", json->out);
}

void json_bool(struct json *json, const char *key, bool value) {
    begin_value(json, key);
    fputs(value ? "true" : "false", json->out);
}

void json_strings(struct json *json, const char *key, const GPtrArray *values) {
    json_open(json, key, '[');
    for (unsigned i = 0; i < values->len; i++)
        json_string(json, NULL, values->pdata[i]);
    json_close(json, ']');
}
