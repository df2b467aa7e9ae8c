#include "base/document.h"

#include "base/vec.h"

#include <string.h>

Document *document_new(const char *bytes, size_t length) {
    const char *end = bytes + length;
    if (length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0)
        bytes += 3;
    char line_end = length == 0 || memchr(bytes, '\n', (size_t)(end - bytes)) ? '\n' : '\r';
    Document *document = g_atomic_rc_box_new0(Document);
    document->text = g_malloc(length + 2);
    index_vec starts = {0};
    while (bytes < end) {
        const char *stop = memchr(bytes, line_end, (size_t)(end - bytes));
        size_t size = (size_t)((stop ? stop : end) - bytes);
        size -= size > 0 && bytes[size - 1] == '\r';
        VEC_PUSH(&starts, (uint32_t)document->length);
        memcpy(document->text + document->length, bytes, size);
        document->length += size;
        document->text[document->length++] = '\n';
        bytes = stop ? stop + 1 : end;
    }
    document->text[document->length] = '\0';
    document->line_count = (uint32_t)starts.count;
    VEC_PUSH(&starts, (uint32_t)document->length);
    document->starts = starts.items;
    return document;
}

Document *document_ref(Document *document) {
    return document ? g_atomic_rc_box_acquire(document) : NULL;
}

static void document_clear(void *data) {
    Document *document = data;
    g_free(document->text);
    g_free(document->starts);
}

void document_unref(Document *document) {
    if (document)
        g_atomic_rc_box_release_full(document, document_clear);
}

bool document_equal(const Document *first, const Document *second) {
    return first == second || (first && second && first->length == second->length &&
                               memcmp(first->text, second->text, first->length) == 0);
}

const char *document_line(const Document *document, uint32_t line, size_t *length) {
    bool exists = line >= 1 && line <= document->line_count;
    *length = exists ? document->starts[line] - document->starts[line - 1] - 1 : 0;
    return exists ? document->text + document->starts[line - 1] : "";
}

char *document_trimmed_line(const Document *document, uint32_t line) {
    size_t length = 0;
    const char *text = document_line(document, line, &length);
    return g_strstrip(g_strndup(text, length));
}

uint32_t document_line_at(const Document *document, size_t offset) {
    uint32_t low = 0;
    for (uint32_t high = document->line_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (document->starts[middle] <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
