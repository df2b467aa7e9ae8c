// The Test Anything Protocol, versions 12 to 14. Comments and YAML after a failing test are its
// output. An indented subtest is named "parent > child", and stands in for its parent.
#include "formats/tap.h"
#include "base/text.h"
#include "formats/format.h"

enum {
    MAX_INDENT = 256
};

struct tap {
    result_vec *results;
    index_vec indents; // of this file's results; a parent lowers those of its children
    size_t first;      // this file's first result
    GString *output;
    size_t receiver; // the failing result that output belongs to, or SIZE_MAX
    bool in_yaml, has_plan;
    uint32_t planned, seen;
};

// What follows "ok" or "not ok", or NULL.
static const char *after_verdict(const char *line) {
    const char *rest = text_after(line, "not ok");
    rest = rest ? rest : text_after(line, "ok");
    return rest && strchr(" \t\r\n", *rest) ? text_skip_space(rest) : NULL;
}

static bool is_plan(const char *line) {
    return g_str_has_prefix(line, "1..") && g_ascii_isdigit(line[3]);
}

static bool is_tap_line(const char *line) {
    const char *rest = after_verdict(line);
    return text_after(line, "TAP version") || is_plan(line) ||
           (rest && (g_ascii_isdigit(*rest) || *rest == '-'));
}

// A document or script that quotes TAP is not TAP: that starts with it, or with comments.
static bool recognise(const char *head, size_t length) {
    while (*head == '#' || *head == '>') {
        head += strcspn(head, "\r\n");
        head += strspn(head, " \t\r\n");
    }
    return is_tap_line(head) || (after_verdict(head) && head_has_line(head, is_plan));
}

bool tap_parse_result(const char *line, uint32_t position, struct result *result) {
    const char *at = after_verdict(line);
    if (!at)
        return false;
    *result = (struct result){.verdict = text_after(line, "ok") ? VERDICT_PASSED : VERDICT_FAILED};
    const char *after_number = at;
    uint32_t number = 0;
    if (text_read_uint(&after_number, &number) && strchr(" \t", *after_number)) {
        position = number;
        at = text_skip_space(after_number);
    }
    at += *at == '-' && strchr(" \t", at[1]);

    GString *name = g_string_new(NULL);
    for (; *at; at++) {
        const char *directive =
            *at == '#' && (at[-1] == ' ' || at[-1] == '\t') ? text_skip_space(at + 1) : "";
        if (text_after(directive, "skip") || text_after(directive, "todo"))
            result->verdict = VERDICT_SKIPPED;
        if (result->verdict == VERDICT_SKIPPED || text_after(directive, "time="))
            break;
        at += *at == '\\' && (at[1] == '#' || at[1] == '\\');
        g_string_append_c(name, *at);
    }
    if (!*g_strstrip(name->str))
        g_string_printf(name, "%u", position);
    result->name = g_string_free(name, false);
    return true;
}

static void end_output(struct tap *tap) {
    if (tap->receiver != SIZE_MAX)
        result_take_output(&tap->results->items[tap->receiver], tap->output);
    tap->receiver = SIZE_MAX;
}

// Subtests come before their parent. Returns whether they account for its verdict.
static bool adopt_children(struct tap *tap, const struct result *parent, uint32_t indent) {
    bool accounted = false;
    for (size_t i = tap->indents.count; i-- > 0 && tap->indents.items[i] > indent;) {
        struct result *child = &tap->results->items[tap->first + i];
        g_autofree char *own_name = child->name;
        child->name = g_strconcat(parent->name, " > ", own_name, NULL);
        if (parent->verdict == VERDICT_SKIPPED)
            child->verdict = VERDICT_SKIPPED;
        accounted |= parent->verdict != VERDICT_FAILED || child->verdict == VERDICT_FAILED;
        tap->indents.items[i] = indent;
    }
    return accounted;
}

static void add_result(struct tap *tap, struct result *result, uint32_t indent) {
    end_output(tap);
    tap->seen += indent == 0;
    if (adopt_children(tap, result, indent)) {
        g_free(result->name);
        return;
    }
    if (result->verdict == VERDICT_FAILED)
        tap->receiver = tap->results->count;
    VEC_PUSH(tap->results, *result);
    VEC_PUSH(&tap->indents, indent);
}

static void read_tap_line(struct tap *tap, char *line) {
    const char *text = text_skip_space(g_strchomp(line));
    uint32_t indent = (uint32_t)MIN(text - line, MAX_INDENT);
    struct result result;
    if (indent > 0 && strcmp(text, tap->in_yaml ? "..." : "---") == 0) {
        tap->in_yaml = !tap->in_yaml;
        return;
    }
    tap->in_yaml &= indent > 0 || !*text;
    if (!tap->in_yaml && tap_parse_result(text, tap->seen + 1, &result)) {
        add_result(tap, &result, indent);
    } else if (indent == 0 && is_plan(text)) {
        uint32_t planned = 0;
        text += strlen("1..");
        tap->has_plan = text_read_uint(&text, &planned);
        tap->planned += planned;
        end_output(tap);
    } else if (tap->receiver != SIZE_MAX && !text_after(text, "# Subtest")) {
        const char *shown = tap->in_yaml || *text != '#' ? line : text + 1 + (text[1] == ' ');
        output_append(tap->output, shown, strlen(shown));
        output_append(tap->output, "\n", 1);
    }
}

static bool read_tap(struct reading *reading, GError **error) {
    g_autoptr(GString) output = g_string_new(NULL);
    struct tap tap = {.results = &reading->results,
                      .first = reading->results.count,
                      .output = output,
                      .receiver = SIZE_MAX};
    const char *path = stream_path(reading->stream);
    for (char *line; (line = stream_line(reading->stream, NULL));) {
        if (text_after(line, "Bail out!"))
            warn(reading->warnings, "%s:%zu: the tests stopped early: %.200s", path,
                 stream_line_number(reading->stream), line);
        g_autofree char *plain = strchr(line, '\033') ? text_plain_output(line) : NULL;
        read_tap_line(&tap, plain ? plain : line);
    }
    end_output(&tap);
    VEC_FREE(&tap.indents);
    if (tap.has_plan && tap.seen < tap.planned)
        warn(reading->warnings,
             "%s is cut off: it plans %u tests but reports %u. Run the tests again to the end.",
             path, tap.planned, tap.seen);
    return true;
}

const struct format tap_format = {
    .name = "TAP", .role = ROLE_RESULTS, .recognise = recognise, .read = read_tap};
