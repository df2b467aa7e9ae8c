// Reads a file, plain or gzipped, a line at a time in bounded memory. Line ends may be LF, CRLF
// or CR, and a byte order mark is honoured.
#pragma once

#include "base/progress.h"

enum {
    STREAM_MAX_LINE = 64 << 20
};

typedef struct stream Stream;

// "-" is standard input. Progress advances by the bytes that the file holds on disk.
Stream *stream_open(const char *path, struct progress *progress, GError **error);

// Opens the lines that start within one of `parts` equal shares of a splittable file.
Stream *stream_open_part(const Stream *whole, size_t part, size_t parts, GError **error);

// How many parts are worth reading side by side: 1 for small, compressed or piped input.
size_t stream_useful_parts(const Stream *stream);

void stream_close(Stream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stream, stream_close)

const char *stream_path(const Stream *stream);

// The first few kilobytes, NUL-terminated. Valid until the first read.
const char *stream_head(const Stream *stream, size_t *length);

// The next line without its end, NUL-terminated and the caller's to change until the next call.
// NULL at the end or after an error: ask stream_check. `length` may be NULL.
char *stream_line(Stream *stream, size_t *length);

// The next bytes, as many as are at hand, with the same lifetime and end as stream_line.
const char *stream_chunk(Stream *stream, size_t *length);

// Appends the rest of the file, which may not be longer than `limit` bytes.
bool stream_read_all(Stream *stream, GString *bytes, size_t limit, GError **error);

// The same with every line ended by LF.
bool stream_read_text(Stream *stream, GString *text, size_t limit, GError **error);

// The number of lines read.
size_t stream_line_number(const Stream *stream);

// Whether the line last read was the file's last and had no line end.
bool stream_line_is_unended(const Stream *stream);

// False when reading stopped before the end of the file.
bool stream_check(const Stream *stream, GError **error);

// Fails with "path:line: message", or with the stream's own error, which is then the real cause.
bool stream_fail(const Stream *stream, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);
