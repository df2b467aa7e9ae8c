// A source file's text, split into lines. It never changes, so threads may share it.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// Larger files are ranked but not shown.
enum {
    DOCUMENT_MAX_SIZE = 64 << 20
};

typedef struct document {
    char *text; // NUL-terminated, with LF line ends and no byte order mark
    size_t length;
    uint32_t line_count;
    uint32_t *starts; // of each line, and then of one past the last
} Document;

Document *document_new(const char *bytes, size_t length);
Document *document_ref(Document *document);
void document_unref(Document *document);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Document, document_unref)

bool document_equal(const Document *first, const Document *second);

// Lines count from 1. The text is not NUL-terminated, and is empty for a line that does not exist.
const char *document_line(const Document *document, uint32_t line, size_t *length);

// A copy of the line without the white space around it.
char *document_trimmed_line(const Document *document, uint32_t line);

uint32_t document_line_at(const Document *document, size_t offset);
