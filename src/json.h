// Writes JSON as it goes, so that a report of a million lines needs no tree. Numbers keep their
// full precision, which cJSON's printer does not.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

struct json {
    FILE *out;
    int depth;
    bool needs_comma;
};

// `key` is NULL inside an array. `bracket` is '{' or '[', and then '}' or ']'.
void json_open(struct json *json, const char *key, char bracket);
void json_close(struct json *json, char bracket);

void json_string(struct json *json, const char *key, const char *value); // NULL is null
void json_number(struct json *json, const char *key, double value);
void json_bool(struct json *json, const char *key, bool value);
void json_strings(struct json *json, const char *key, const GPtrArray *values);
