#include "formats/xml.h"

#include "base/text.h"

#include <libxml/parser.h>
#include <libxml/parserInternals.h>
#include <pthread.h>

enum {
    MAX_DEPTH = 256,
    FEED_SIZE = 64 << 10,
    FIELDS_PER_ATTRIBUTE = 5
};

static const char REPLACEMENT[] = "\xef\xbf\xbd";

struct reader {
    const struct xml_handlers *handlers;
    void *context;
    xmlParserCtxt *parser;
    int depth;
    char *problem;
    int problem_line;
};

bool xml_root_is(const char *head, const char *name) {
    while ((head = strchr(head, '<')) && (head[1] == '?' || head[1] == '!'))
        if (!(head = g_str_has_prefix(head, "<!--") ? strstr(head, "-->") : head + 1))
            return false;
    return head && g_str_has_prefix(head + 1, name) && strchr(" \t\r\n/>", head[1 + strlen(name)]);
}

char *xml_attribute(const struct xml_tag *tag, const char *name) {
    const unsigned char **fields = tag->attributes;
    for (int i = 0; i < tag->attribute_count; i++, fields += FIELDS_PER_ATTRIBUTE) {
        if (strcmp((const char *)fields[0], name) != 0)
            continue;
        GString *value = g_string_new_len((const char *)fields[3], fields[4] - fields[3]);
        // libxml2 leaves this one escaped when it is told not to expand entities.
        g_string_replace(value, "&#38;", "&", 0);
        return g_string_free(value, false);
    }
    return g_strdup("");
}

static void note_problem(struct reader *reader, const char *message) {
    if (reader->problem)
        return;
    reader->problem = g_strchomp(g_strdup(message));
    reader->problem_line = xmlSAX2GetLineNumber(reader->parser);
}

static void on_start(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri,
                     int namespace_count, const xmlChar **namespaces, int attribute_count,
                     int defaulted_count, const xmlChar **attributes) {
    struct reader *reader = context;
    if (++reader->depth > MAX_DEPTH) {
        note_problem(reader, "elements nest deeper than the limit of 256");
        xmlStopParser(reader->parser);
    } else if (reader->handlers->start) {
        reader->handlers->start(reader->context,
                                &(struct xml_tag){(const char *)name, attributes, attribute_count});
    }
}

static void on_end(void *context, const xmlChar *name, const xmlChar *prefix, const xmlChar *uri) {
    struct reader *reader = context;
    reader->depth--;
    if (reader->handlers->end)
        reader->handlers->end(reader->context, (const char *)name);
}

static void on_text(void *context, const xmlChar *text, int length) {
    const struct reader *reader = context;
    if (reader->handlers->text)
        reader->handlers->text(reader->context, (const char *)text, (size_t)length);
}

// libxml2 2.12 made the second parameter const, hence the cast where this is installed.
static void on_error(void *context, const xmlError *problem) {
    if (problem->level == XML_ERR_FATAL)
        note_problem(context, problem->message ? problem->message : "");
}

// The length of a reference such as "&#27;" to a character that XML forbids, or else 0.
static size_t forbidden_reference(const char *text) {
    if (text[0] != '&' || text[1] != '#')
        return 0;
    char *end = NULL;
    uint64_t code = text[2] == 'x' ? g_ascii_strtoull(text + 3, &end, 16)
                                   : g_ascii_strtoull(text + 2, &end, 10);
    return *end == ';' && !IS_CHAR(code) ? (size_t)(end + 1 - text) : 0;
}

// Colour sequences are dropped whole, so that their digits do not litter the output.
static size_t colour_sequence(const char *text) {
    size_t length = *text == '[' ? 1 + strspn(text + 1, "0123456789;") : 0;
    return length && text[length] == 'm' ? length + 1 : 0;
}

static void append_legal(GString *out, const char *text, const char *end, bool is_utf8) {
    const char *legal = text;
    while (text < end) {
        gunichar character = (unsigned char)*text;
        bool is_wide = is_utf8 && character >= 0x80;
        if (is_wide)
            character = g_utf8_get_char_validated(text, end - text);
        size_t forbidden = IS_CHAR(character) ? forbidden_reference(text) : 1;
        if (!forbidden) {
            text = is_wide ? g_utf8_next_char(text) : text + 1;
            continue;
        }
        g_string_append_len(out, legal, text - legal);
        size_t colour = colour_sequence(text + forbidden);
        if (!colour)
            g_string_append(out, is_utf8 ? REPLACEMENT : "?");
        legal = text += forbidden + colour;
    }
    g_string_append_len(out, legal, end - legal);
}

static bool declares_other_encoding(const Stream *stream) {
    size_t length = 0;
    return g_regex_match_simple("^\\s*<\\?xml[^>]*encoding=.(?!utf)", stream_head(stream, &length),
                                G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

static void feed(struct reader *reader, Stream *stream, bool is_utf8) {
    g_autoptr(GString) pending = g_string_new(NULL);
    bool started = false;
    size_t length = 0;
    for (const char *line; !reader->problem && (line = stream_line(stream, &length));) {
        const char *start = started ? line : text_skip_space(line);
        if (!started && !*start)
            continue;
        started = true;
        append_legal(pending, start, line + length, is_utf8);
        g_string_append_c(pending, '\n');
        if (pending->len >= FEED_SIZE) {
            xmlParseChunk(reader->parser, pending->str, (int)pending->len, false);
            g_string_truncate(pending, 0);
        }
    }
    xmlParseChunk(reader->parser, pending->str, (int)pending->len, true);
}

bool xml_read(Stream *stream, const struct xml_handlers *handlers, void *context, GError **error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, xmlInitParser);
    xmlSAXHandler callbacks = {
        .initialized = XML_SAX2_MAGIC,
        .startElementNs = on_start,
        .endElementNs = on_end,
        .characters = on_text,
        .ignorableWhitespace = on_text,
        .cdataBlock = on_text,
        .serror = (xmlStructuredErrorFunc)on_error,
    };
    struct reader reader = {.handlers = handlers, .context = context};
    bool is_utf8 = !declares_other_encoding(stream);
    reader.parser = xmlCreatePushParserCtxt(&callbacks, &reader, NULL, 0, NULL);
    xmlCtxtUseOptions(reader.parser,
                      XML_PARSE_NONET | XML_PARSE_HUGE | (is_utf8 ? XML_PARSE_IGNORE_ENC : 0));
    feed(&reader, stream, is_utf8);
    xmlFreeDoc(reader.parser->myDoc);
    xmlFreeParserCtxt(reader.parser);

    g_autofree char *problem = reader.problem;
    if (!stream_check(stream, error))
        return false;
    return !problem || fail(error,
                            "%s:%d: the XML is cut off or malformed (%s). Run the tests again to "
                            "write it whole.",
                            stream_path(stream), reader.problem_line, problem);
}
