#include "base/stream.h"

#include "base/parallel.h"
#include "base/read_ahead.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum {
    HEAD_SIZE = 8 << 10,
    READ_SIZE = READ_AHEAD_SIZE, // stays in the processor's cache
    MIN_PART_SIZE = 4 << 20,
};

// A gzipped file may not unpack to more than this. A bomb would take minutes to get there, so it is
// known sooner, by packing tighter than any real coverage does.
static const uint64_t MAX_UNPACKED = UINT64_C(64) << 30, MAX_AT_ANY_RATIO = 128 << 20,
                      MAX_RATIO = 500;

struct stream {
    char *path;
    gzFile file;
    bool is_gzipped;
    struct read_ahead *ahead;
    struct progress *progress;
    GError *error;

    char *buffer;
    size_t capacity;
    size_t start, end; // the unread bytes
    bool drained;

    uint64_t size;       // on disk; 0 when the file cannot be read in parts
    uint64_t reported;   // bytes on disk that progress has counted
    uint64_t buffer_end; // the offset in the unpacked file of `end`
    uint64_t stop;       // lines that start here or later belong to the next part

    char line_end;
    size_t line_number;
    bool unended;
};

static void record_read_error(Stream *stream) {
    int code = Z_OK;
    gzerror(stream->file, &code);
    if (code == Z_ERRNO)
        fail(&stream->error, "%s: %s", stream->path, g_strerror(errno));
    else if (code == Z_BUF_ERROR)
        fail(&stream->error, "%s: the gzip data is cut off. Copy or write the file again.",
             stream->path);
    else if (code != Z_OK)
        fail(&stream->error, "%s: the gzip data is damaged. Copy or write the file again.",
             stream->path);
}

static int read_bytes(Stream *stream, char *buffer, size_t wanted, z_off_t *offset) {
    if (!stream->ahead && stream->is_gzipped && stream->buffer_end > READ_SIZE &&
        parallel_width() > 1)
        stream->ahead = read_ahead_start(stream->file);
    if (stream->ahead)
        return read_ahead_take(stream->ahead, buffer, offset);
    int got = gzread(stream->file, buffer, (unsigned)wanted);
    *offset = gzoffset(stream->file);
    return got;
}

// Appends up to `wanted` bytes to the unread ones. False when nothing more will come.
static bool fill(Stream *stream, size_t wanted) {
    if (stream->drained || stream->error)
        return false;
    size_t unread = stream->end - stream->start;
    if (unread > STREAM_MAX_LINE)
        return fail(&stream->error, "%s:%zu: the line is longer than the limit of %d MiB",
                    stream->path, stream->line_number + 1, STREAM_MAX_LINE >> 20);
    if (stream->buffer_end > MAX_UNPACKED && stream->is_gzipped)
        return fail(&stream->error, "%s: unpacks to more than the limit of 64 GiB", stream->path);
    if (stream->is_gzipped &&
        stream->buffer_end > MAX(MAX_AT_ANY_RATIO, MAX_RATIO * stream->reported))
        return fail(&stream->error,
                    "%s: unpacks to more than the limit of 500 times its size. If it is sound, "
                    "unpack it first.",
                    stream->path);
    if (stream->start > 0)
        memmove(stream->buffer, stream->buffer + stream->start, unread);
    if (unread + wanted + 1 > stream->capacity) {
        stream->capacity = 2 * unread + wanted + 1;
        stream->buffer = g_realloc(stream->buffer, stream->capacity);
    }
    z_off_t offset = 0;
    int got = read_bytes(stream, stream->buffer + unread, wanted, &offset);
    stream->drained = got < (int)wanted;
    if (stream->drained)
        record_read_error(stream);
    stream->start = 0;
    stream->end = unread + (size_t)MAX(got, 0);
    stream->buffer_end += (size_t)MAX(got, 0);
    stream->buffer[stream->end] = '\0';

    if (!stream->error && offset > (z_off_t)stream->reported) {
        progress_advance(stream->progress, (uint64_t)offset - stream->reported, &stream->error);
        stream->reported = (uint64_t)offset;
    }
    return got > 0;
}

// Windows shells save a redirected report as UTF-16.
static void convert_from_utf16(Stream *stream) {
    while (fill(stream, READ_SIZE))
        continue;
    if (stream->error)
        return;
    size_t length = 0;
    char *text =
        g_convert(stream->buffer, (gssize)stream->end, "UTF-8", "UTF-16", NULL, &length, NULL);
    if (!text) {
        fail(&stream->error, "%s: is not valid UTF-16. Save it as UTF-8.", stream->path);
        return;
    }
    g_free(stream->buffer);
    stream->buffer = text;
    stream->end = length;
    stream->buffer_end = length;
    stream->size = 0;
}

static Stream *open_at(const char *path, uint64_t offset, struct progress *progress,
                       GError **error) {
    int descriptor = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        fail(error, "%s: %s", path, g_strerror(errno));
        return NULL;
    }
    Stream *stream = g_new0(Stream, 1);
    stream->path = g_strdup(path);
    stream->file = gzdopen(descriptor, "rb");
    stream->progress = progress;
    stream->line_end = '\n';
    stream->stop = UINT64_MAX;
    stream->reported = stream->buffer_end = offset;
    struct stat status;
    stream->is_gzipped = !gzdirect(stream->file);
    if (!stream->is_gzipped && fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))
        stream->size = (uint64_t)status.st_size;
    if (offset > 0)
        gzseek(stream->file, (z_off_t)offset, SEEK_SET);
    return stream;
}

Stream *stream_open(const char *path, struct progress *progress, GError **error) {
    Stream *stream = open_at(path, 0, progress, error);
    if (!stream)
        return NULL;
    fill(stream, HEAD_SIZE);
    if (g_str_has_prefix(stream->buffer, "\xff\xfe") ||
        g_str_has_prefix(stream->buffer, "\xfe\xff"))
        convert_from_utf16(stream);
    else if (g_str_has_prefix(stream->buffer, "\xef\xbb\xbf"))
        stream->start = 3;
    const char *line_end = strpbrk(stream->buffer, "\r\n");
    if (line_end && line_end[1] && !strchr(line_end, '\n'))
        stream->line_end = '\r';
    return stream;
}

size_t stream_useful_parts(const Stream *stream) {
    if (strcmp(stream->path, "-") == 0)
        return 1;
    return CLAMP(stream->size / MIN_PART_SIZE, 1, parallel_width());
}

Stream *stream_open_part(const Stream *whole, size_t part, size_t parts, GError **error) {
    uint64_t share = whole->size / parts;
    Stream *stream = part == 0 ? stream_open(whole->path, whole->progress, error)
                               : open_at(whole->path, share * part - 1, whole->progress, error);
    if (!stream)
        return NULL;
    stream->line_end = whole->line_end;
    if (part > 0) {
        fill(stream, HEAD_SIZE);
        stream_line(stream, NULL);
        stream->line_number = 0;
    }
    if (part + 1 < parts)
        stream->stop = share * (part + 1);
    return stream;
}

void stream_close(Stream *stream) {
    if (!stream)
        return;
    read_ahead_stop(stream->ahead);
    gzclose(stream->file);
    g_clear_error(&stream->error);
    g_free(stream->buffer);
    g_free(stream->path);
    g_free(stream);
}

const char *stream_path(const Stream *stream) {
    return stream->path;
}

const char *stream_head(const Stream *stream, size_t *length) {
    *length = stream->end - stream->start;
    return stream->buffer + stream->start;
}

char *stream_line(Stream *stream, size_t *length) {
    if (stream->buffer_end - (stream->end - stream->start) >= stream->stop)
        return NULL;
    size_t searched = 0;
    char *end = NULL;
    while (!(end = memchr(stream->buffer + stream->start + searched, stream->line_end,
                          stream->end - stream->start - searched))) {
        searched = stream->end - stream->start;
        if (fill(stream, READ_SIZE))
            continue;
        if (stream->error || searched == 0)
            return NULL;
        end = stream->buffer + stream->end;
        stream->unended = true;
        break;
    }
    char *line = stream->buffer + stream->start;
    stream->start = (size_t)(end - stream->buffer) + !stream->unended;
    stream->line_number++;
    while (end > line && end[-1] == '\r')
        end--;
    *end = '\0';
    if (length)
        *length = (size_t)(end - line);
    return line;
}

const char *stream_chunk(Stream *stream, size_t *length) {
    if (stream->start == stream->end && !fill(stream, READ_SIZE))
        return NULL;
    const char *chunk = stream->buffer + stream->start;
    *length = stream->end - stream->start;
    stream->start = stream->end;
    return chunk;
}

static bool check_size(const Stream *stream, size_t size, size_t limit, GError **error) {
    return size <= limit
               ? stream_check(stream, error)
               : fail(error, "%s: holds more than the limit of %zu MiB", stream->path, limit >> 20);
}

bool stream_read_all(Stream *stream, GString *bytes, size_t limit, GError **error) {
    size_t length = 0;
    for (const char *chunk; bytes->len <= limit && (chunk = stream_chunk(stream, &length));)
        g_string_append_len(bytes, chunk, (gssize)length);
    return check_size(stream, bytes->len, limit, error);
}

bool stream_read_text(Stream *stream, GString *text, size_t limit, GError **error) {
    size_t length = 0;
    for (const char *line; text->len <= limit && (line = stream_line(stream, &length));) {
        if (strlen(line) < length)
            return stream_fail(stream, error, "is not text. Save it as UTF-8.");
        g_string_append_c(g_string_append(text, line), '\n');
    }
    return check_size(stream, text->len, limit, error);
}

size_t stream_line_number(const Stream *stream) {
    return stream->line_number;
}

bool stream_line_is_unended(const Stream *stream) {
    return stream->unended;
}

bool stream_check(const Stream *stream, GError **error) {
    if (stream->error)
        g_propagate_error(error, g_error_copy(stream->error));
    return !stream->error;
}

bool stream_fail(const Stream *stream, GError **error, const char *format, ...) {
    if (!stream_check(stream, error))
        return false;
    va_list values;
    va_start(values, format);
    g_autofree char *message = g_strdup_vprintf(format, values);
    va_end(values);
    return fail(error, "%s:%zu: %s", stream->path, stream->line_number, message);
}
