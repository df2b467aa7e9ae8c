// SARIF 2.1.0, for code review tools and editors.
#include "src/command.h"
#include "src/json.h"
#include "src/report.h"

static const char RULE[] = "suspicious-line";

static void write_message(struct json *json, const char *key, const char *text) {
    json_open(json, key, '{');
    json_string(json, "text", text);
    json_close(json, '}');
}

static void write_tool(struct json *json) {
    json_open(json, "tool", '{');
    json_open(json, "driver", '{');
    json_string(json, "name", "Hotline");
    json_string(json, "version", HOTLINE_VERSION);
    json_open(json, "rules", '[');
    json_open(json, NULL, '{');
    json_string(json, "id", RULE);
    write_message(json, "shortDescription",
                  "Failing tests run this line more than passing ones do.");
    json_close(json, '}');
    json_close(json, ']');
    json_close(json, '}');
    json_close(json, '}');
}

static void write_location(struct json *json, const struct place *place) {
    g_autofree char *escaped = g_uri_escape_string(place->path, "/", false);
    g_autofree char *uri = g_strconcat(place->path[0] == '/' ? "file://" : "", escaped, NULL);
    json_open(json, NULL, '{');
    json_open(json, "physicalLocation", '{');
    json_open(json, "artifactLocation", '{');
    json_string(json, "uri", uri);
    json_close(json, '}');
    json_open(json, "region", '{');
    json_number(json, "startLine", MAX(place->line, 1));
    json_close(json, '}');
    json_close(json, '}');
    json_close(json, '}');
}

static void write_result(struct json *json, const struct report_row *row) {
    char rank[RANK_TEXT_SIZE];
    g_autofree char *reasons = report_paragraph(row);
    g_autofree char *message =
        g_strdup_printf("Suspect %s. %s", rank_text(row->entry, rank), reasons);
    json_open(json, NULL, '{');
    json_string(json, "ruleId", RULE);
    json_string(json, "level", row->entry->rank_best == 1 ? "warning" : "note");
    write_message(json, "message", message);
    json_open(json, "locations", '[');
    write_location(json, &row->place);
    json_close(json, ']');
    json_open(json, "properties", '{');
    json_number(json, "score", row->entry->score);
    json_number(json, "rank_best", row->entry->rank_best);
    json_number(json, "rank_worst", row->entry->rank_worst);
    json_close(json, '}');
    json_close(json, '}');
}

void report_sarif(const struct report *report, FILE *out) {
    struct json json = {.out = out};
    json_open(&json, NULL, '{');
    json_string(&json, "$schema",
                "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
                "sarif-schema-2.1.0.json");
    json_string(&json, "version", "2.1.0");
    json_open(&json, "runs", '[');
    json_open(&json, NULL, '{');
    write_tool(&json);
    json_open(&json, "results", '[');
    for (struct report_row row = {0}; report_next(report, &row);)
        write_result(&json, &row);
    json_close(&json, ']');
    json_close(&json, '}');
    json_close(&json, ']');
    json_close(&json, '}');
}
