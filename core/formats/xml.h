// Streams an XML report through libxml2. Test runners copy a test's raw output into their reports,
// so bytes that XML forbids are replaced rather than refused.
#pragma once

#include "base/stream.h"

struct xml_tag {
    const char *name;
    const unsigned char **attributes;
    int attribute_count;
};

// Any may be NULL.
struct xml_handlers {
    void (*start)(void *context, const struct xml_tag *tag);
    void (*end)(void *context, const char *name);
    void (*text)(void *context, const char *text, size_t length);
};

bool xml_read(Stream *stream, const struct xml_handlers *handlers, void *context, GError **error);

// A copy of the value; empty when the attribute is absent.
char *xml_attribute(const struct xml_tag *tag, const char *name);

// Whether the first element in the head of a file has this name.
bool xml_root_is(const char *head, const char *name);
