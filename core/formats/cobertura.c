// Cobertura XML. A file is a test.
#include "base/text.h"
#include "formats/format.h"
#include "formats/xml.h"

struct cobertura {
    Builder *builder;
    GString *source; // the folder that file names start from
    size_t source_count;
    bool in_source;
    uint32_t file, function;
};

static bool recognise(const char *head, size_t length) {
    return *head == '<' && xml_root_is(head, "coverage") && !strstr(head, "clover");
}

static void start_class(struct cobertura *cobertura, const struct xml_tag *tag) {
    g_autofree char *name = xml_attribute(tag, "filename");
    // With several source folders, the report does not say which one a file is in.
    bool is_below_source = cobertura->source_count == 1 && name[0] != '/';
    g_autofree char *path =
        g_build_filename(is_below_source ? g_strstrip(cobertura->source->str) : "", name, NULL);
    cobertura->file = *name ? builder_file(cobertura->builder, path) : NONE;
}

static void add_line(const struct cobertura *cobertura, const struct xml_tag *tag) {
    g_autofree char *number = xml_attribute(tag, "number");
    g_autofree char *hits = xml_attribute(tag, "hits");
    uint64_t line = g_ascii_strtoull(number, NULL, 10);
    if (line == 0 || line > SPECTRUM_MAX_LINE)
        return;
    uint32_t element =
        builder_element(cobertura->builder, LAYER_LINE, cobertura->file, (uint32_t)line, 0);
    builder_set_function(cobertura->builder, element, cobertura->function);
    if (g_ascii_strtod(hits, NULL) != 0)
        builder_cover(cobertura->builder, LAYER_LINE, element);
}

static void start_element(void *context, const struct xml_tag *tag) {
    struct cobertura *cobertura = context;
    cobertura->in_source = strcmp(tag->name, "source") == 0;
    cobertura->source_count += cobertura->in_source;
    if (strcmp(tag->name, "class") == 0) {
        start_class(cobertura, tag);
    } else if (cobertura->file != NONE && strcmp(tag->name, "line") == 0) {
        add_line(cobertura, tag);
    } else if (cobertura->file != NONE && strcmp(tag->name, "method") == 0) {
        g_autofree char *name = xml_attribute(tag, "name");
        cobertura->function = builder_function(cobertura->builder, cobertura->file, name, 0, 0);
    }
}

static void end_element(void *context, const char *name) {
    struct cobertura *cobertura = context;
    cobertura->in_source = false;
    if (strcmp(name, "method") == 0)
        cobertura->function = NONE;
}

static void add_text(void *context, const char *text, size_t length) {
    const struct cobertura *cobertura = context;
    if (cobertura->in_source)
        output_append(cobertura->source, text, length);
}

static bool read_cobertura(struct reading *reading, GError **error) {
    static const struct xml_handlers handlers = {
        .start = start_element, .end = end_element, .text = add_text};
    g_autoptr(GString) source = g_string_new(NULL);
    builder_select_run(reading->coverage, reading->test_name);
    return xml_read(
        reading->stream, &handlers,
        &(struct cobertura){
            .builder = reading->coverage, .source = source, .file = NONE, .function = NONE},
        error);
}

const struct format cobertura_format = {
    .name = "Cobertura XML", .role = ROLE_COVERAGE, .recognise = recognise, .read = read_cobertura};
