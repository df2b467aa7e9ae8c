// lcov tracefiles, as geninfo(1) describes them, in versions 1 and 2. A TN: line starts a test; a
// file without one is a test by itself. Counts matter only as zero or not: they can exceed 64
// bits, and a negative one is a counter that raced or overflowed, so the line did run.
#include "base/text.h"
#include "formats/format.h"

struct lcov {
    struct reading *reading;
    uint32_t file; // NONE outside a record
    bool in_test;
    uint32_t first_line, last_line; // from an FNL line, for the FNA lines after it
    size_t negative_counts;
};

static bool is_source_line(const char *line) {
    return text_after(line, "SF:") || text_after(line, "KF:");
}

static bool recognise(const char *head, size_t length) {
    bool starts_right = text_after(head, "TN:") || is_source_line(head) || *head == '#';
    return starts_right && (text_after(head, "TN:") || head_has_line(head, is_source_line));
}

static inline bool read_line_number(const char **at, uint32_t *line) {
    *at = text_skip_space(*at);
    if (!text_read_uint(at, line) || *line > SPECTRUM_MAX_LINE)
        return false;
    *at = text_skip_space(*at);
    return *(*at)++ == ',';
}

// Accepts "12", "-3", "1e+20", "0.0" and, for a branch that was never reached, "-".
static inline bool read_count(struct lcov *lcov, const char *at, bool *hit) {
    *hit = *at > '0' && *at <= '9';
    if (*hit || (at[0] == '0' && at[1] == '\0'))
        return true;
    at = text_skip_space(at);
    if (*at == '-' && !*text_skip_space(at + 1))
        return true;
    char *end = NULL;
    double count = g_ascii_strtod(at, &end);
    *hit = count != 0;
    lcov->negative_counts += count < 0;
    return end != at;
}

static inline bool read_line_record(struct lcov *lcov, const char *at) {
    uint32_t line = 0;
    bool hit = false;
    if (!read_line_number(&at, &line) || !read_count(lcov, at, &hit))
        return false;
    builder_record(lcov->reading->coverage, LAYER_LINE, lcov->file, line, 0, hit);
    return true;
}

// BRDA:line,block,branch,taken, where the branch may be an expression with commas of its own.
static bool read_branch_record(struct lcov *lcov, const char *at, const char *end) {
    uint32_t line = 0;
    uint32_t block = 0;
    uint32_t branch = 0;
    bool hit = false;
    if (!read_line_number(&at, &line))
        return false;
    while (end > at && end[-1] != ',')
        end--;
    while (g_ascii_isalpha(*at) || *at == ' ')
        at++;
    if (!text_read_uint(&at, &block) || *at++ != ',' || end <= at || !read_count(lcov, end, &hit))
        return false;
    if (!text_read_uint(&at, &branch) || at + 1 != end)
        for (; at + 1 < end; at++)
            branch = branch * 31 + (unsigned char)*at;
    builder_record(lcov->reading->coverage, LAYER_BRANCH, lcov->file, line, (block << 16) + branch,
                   hit);
    return true;
}

// FN:first,name or FN:first,last,name.
static bool read_function_record(struct lcov *lcov, const char *at) {
    uint32_t first = 0;
    uint32_t last = 0;
    if (!read_line_number(&at, &first))
        return false;
    const char *name = at;
    if (!read_line_number(&name, &last)) {
        name = at;
        last = 0;
    }
    builder_function(lcov->reading->coverage, lcov->file, text_skip_space(name), first, last);
    return true;
}

// FNL:index,first[,last], then FNA:index,count,name for each of its aliases.
static bool read_function_place(struct lcov *lcov, const char *at) {
    uint32_t index = 0;
    lcov->last_line = 0;
    if (!read_line_number(&at, &index) || !text_read_uint(&at, &lcov->first_line))
        return false;
    return *at++ != ',' || text_read_uint(&at, &lcov->last_line);
}

static bool read_function_alias(struct lcov *lcov, const char *at) {
    const char *count = strchr(at, ',');
    const char *name = count ? strchr(count + 1, ',') : NULL;
    if (name)
        builder_function(lcov->reading->coverage, lcov->file, name + 1, lcov->first_line,
                         lcov->last_line);
    return name != NULL;
}

static void start_test(struct lcov *lcov, char *name) {
    g_strstrip(name);
    if (g_str_has_suffix(name, ",diff"))
        *strrchr(name, ',') = '\0';
    builder_select_run(lcov->reading->coverage, *name ? name : lcov->reading->test_name);
    lcov->in_test = true;
}

static bool start_source(struct lcov *lcov, char *path) {
    if (!lcov->in_test)
        start_test(lcov, (char[]){""});
    lcov->file = builder_file(lcov->reading->coverage, g_strstrip(path));
    return *path != '\0';
}

static bool read_detail(struct lcov *lcov, const char *line, const char *end) {
    const char *fields = NULL;
    if ((fields = text_after(line, "DA:")))
        return read_line_record(lcov, fields);
    if ((fields = text_after(line, "BRDA:")))
        return read_branch_record(lcov, fields, end);
    if ((fields = text_after(line, "FN:")))
        return read_function_record(lcov, fields);
    if ((fields = text_after(line, "FNL:")))
        return read_function_place(lcov, fields);
    if ((fields = text_after(line, "FNA:")))
        return read_function_alias(lcov, fields);
    if (text_after(line, "end_of_record")) {
        lcov->file = NONE;
        return true;
    }
    // Totals, FNDA (which the lines imply) and records of later versions.
    return line[strspn(line, G_CSET_A_2_Z G_CSET_a_2_z)] == ':';
}

static bool read_record(struct lcov *lcov, char *line, size_t length, GError **error) {
    Stream *stream = lcov->reading->stream;
    const char *end = line + length;
    bool ok = true;
    if (lcov->file != NONE && length > 3 && memcmp(line, "DA:", 3) == 0) {
        ok = read_line_record(lcov, line + 3);
    } else if (lcov->file != NONE && length > 5 && memcmp(line, "BRDA:", 5) == 0) {
        ok = read_branch_record(lcov, line + 5, end);
    } else if (!*(line += strspn(line, " \t\xef\xbb\xbf")) || *line == '#') {
        return true;
    } else if (text_after(line, "TN:") || is_source_line(line)) {
        if (lcov->file != NONE)
            return stream_fail(stream, error,
                               "the record before this line is cut off: it has no end_of_record. "
                               "Record the coverage again.");
        if (is_source_line(line))
            ok = start_source(lcov, line + 3);
        else
            start_test(lcov, line + 3);
    } else if (lcov->file != NONE) {
        ok = read_detail(lcov, line, line + strlen(g_strchomp(line)));
    } else {
        ok = text_after(line, "end_of_record") != NULL;
    }
    if (!ok && stream_line_is_unended(stream))
        return stream_fail(
            stream, error,
            "the file is cut off in this line. Copy it or record the coverage again.");
    return ok || stream_fail(stream, error,
                             "\"%.60s\" is not valid lcov here. Record the coverage again.", line);
}

static bool read_lcov(struct reading *reading, GError **error) {
    struct lcov lcov = {.reading = reading, .file = NONE};
    size_t length = 0;
    for (char *line; (line = stream_line(reading->stream, &length));)
        if (!read_record(&lcov, line, length, error))
            return false;
    if (lcov.file != NONE)
        return stream_fail(reading->stream, error,
                           "the file is cut off: its last record has no end_of_record. Copy it or "
                           "record the coverage again.");
    if (lcov.negative_counts > 0)
        warn(reading->warnings, "Negative counts in lcov data are taken as covered. Build threaded "
                                "code with -fprofile-update=atomic to avoid them.");
    return true;
}

const struct format lcov_format = {
    .name = "lcov", .role = ROLE_COVERAGE, .recognise = recognise, .read = read_lcov};
