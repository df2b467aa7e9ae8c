// Go's cover profile: "mode: set", then "path/file.go:12.34,15.2 3 1" for each block of code, with
// its first and last line and column, its statements and its count. A file is a test.
#include "formats/go_profile.h"

#include "base/text.h"
#include "formats/format.h"

static bool recognise(const char *head, size_t length) {
    return text_after(head, "mode: set") || text_after(head, "mode: count") ||
           text_after(head, "mode: atomic");
}

static bool read_field(const char **at, uint32_t *value, char after) {
    return text_read_uint(at, value) && *(*at)++ == after;
}

bool go_block_parse(char *line, struct go_block *block) {
    char *colon = strrchr(line, ':');
    const char *at = colon ? colon + 1 : "";
    uint32_t column = 0;
    uint32_t statements = 0;
    if (!colon || !read_field(&at, &block->first_line, '.') || !read_field(&at, &column, ',') ||
        !read_field(&at, &block->last_line, '.') || !read_field(&at, &column, ' ') ||
        !read_field(&at, &statements, ' ') || !text_read_uint(&at, &block->count))
        return false;
    *colon = '\0';
    block->path = line;
    return block->last_line <= SPECTRUM_MAX_LINE;
}

static bool read_go_profile(struct reading *reading, GError **error) {
    builder_select_run(reading->coverage, reading->test_name);
    for (char *line; (line = stream_line(reading->stream, NULL));) {
        struct go_block block;
        if (!*g_strstrip(line) || recognise(line, 0))
            continue;
        if (!go_block_parse(line, &block))
            return stream_fail(
                reading->stream, error,
                "the line is cut off, or is no block of a Go profile. Run the test again.");
        uint32_t file = builder_file(reading->coverage, block.path);
        for (uint32_t number = block.first_line; number <= block.last_line; number++)
            builder_record(reading->coverage, LAYER_LINE, file, number, 0, block.count > 0);
    }
    return true;
}

const struct format go_profile_format = {
    .name = "Go profiles", .role = ROLE_COVERAGE, .recognise = recognise, .read = read_go_profile};
