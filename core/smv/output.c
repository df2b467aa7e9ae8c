#include "smv/output.h"

#include "base/text.h"
#include "formats/xml.h"

enum {
    MOST_VALUES = 32 << 20, // of all traces together: steps times variables
    LONGEST_FORMULA = 16 << 20,
};

struct reader {
    Design *design;
    ruling_vec *rulings;
    Stream *stream;
    struct ruling *ruling; // that a trace belongs to; or NULL
    struct ruling spare;   // for a trace that comes without its specification
    enum form spare_kind;
    index_vec claimed;
    bool has_open_row; // inputs have come, and their state has not
    bool marks_loop, has_verdicts;
    size_t values;
    GString *text;
    char *variable;
    GPtrArray *strays;
};

static void begin_row(struct reader *reader, bool for_inputs) {
    Trace *trace = reader->ruling ? &reader->ruling->trace : NULL;
    if (trace && !reader->has_open_row && (reader->values += trace->width + 1) <= MOST_VALUES)
        trace_append(trace, NULL);
    reader->has_open_row = for_inputs;
    if (trace && reader->marks_loop && !for_inputs)
        VEC_PUSH(&trace->loops, (uint32_t)trace->length - 1);
    reader->marks_loop &= for_inputs;
}

// Definitions are worked out again, so their values are not read.
static void set_value(struct reader *reader, const char *name, const char *text) {
    const Design *design = reader->design;
    struct ruling *ruling = reader->ruling;
    if (!ruling || ruling->trace.length == 0)
        return;
    size_t step = ruling->trace.length - 1;
    uint32_t number = names_find(&design->variable_names, name);
    if (number == NONE) {
        if (!design_defines(design, name))
            ruling_reject(ruling, step, 0, "The model has no \"%.80s\".", name);
        return;
    }
    const struct variable *variable = &design->variables.items[number];
    if ((trace_row(&ruling->trace, step)[number] = design_read_value(design, variable, text)) ==
        UNDEFINED)
        ruling_reject(ruling, step, variable->line, "%.80s is outside the type of %s.", text, name);
}

// NuSMV reprints and reorders formulas, so they are matched as terms. Among equals, CTL comes
// first.
static uint32_t match_spec(struct reader *reader, const char *formula, bool is_invariant) {
    Design *design = reader->design;
    g_autofree char *text = g_strconcat("SPEC ", formula, NULL);
    uint32_t instance = 0;
    uint32_t term = design_find_term(design, text, &instance);
    uint32_t best = NONE;
    for (uint32_t i = 0; i < design->specs.count; i++) {
        const struct spec *spec = &design->specs.items[i];
        if (spec->term == term && spec->instance == instance &&
            (spec->kind == FORM_INVARSPEC) == is_invariant && !indices_have(&reader->claimed, i) &&
            (best == NONE || spec->kind < design->specs.items[best].kind))
            best = i;
    }
    return best;
}

static enum truth cut_verdict(GString *text) {
    for (enum truth verdict = TRUTH_TRUE; verdict <= TRUTH_FALSE; verdict++) {
        const char *ending = verdict == TRUTH_TRUE ? " is true" : " is false";
        if (text->len >= strlen(ending) &&
            strcmp(text->str + text->len - strlen(ending), ending) == 0) {
            g_string_truncate(text, text->len - strlen(ending));
            return verdict;
        }
    }
    return TRUTH_UNKNOWN;
}

static bool read_verdict(struct reader *reader, const char *start, bool is_invariant,
                         GError **error) {
    GString *text = g_string_assign(reader->text, start);
    enum truth verdict = TRUTH_UNKNOWN;
    while ((verdict = cut_verdict(text)) == TRUTH_UNKNOWN) {
        char *more = text->len < LONGEST_FORMULA ? stream_line(reader->stream, NULL) : NULL;
        if (!more)
            return stream_fail(
                reader->stream, error,
                "a verdict is cut off. Run NuSMV again, and keep all that it prints.");
        g_string_append(g_string_append_c(text, ' '), g_strchomp(more));
    }
    uint32_t number = match_spec(reader, text->str, is_invariant);
    reader->has_verdicts = true;
    reader->has_open_row = reader->marks_loop = false;
    reader->ruling = number == NONE ? NULL : &reader->rulings->items[number];
    if (number == NONE) {
        g_ptr_array_add(reader->strays,
                        g_strdup_printf("line %zu", stream_line_number(reader->stream)));
        return true;
    }
    VEC_PUSH(&reader->claimed, number);
    ruling_clear(reader->ruling);
    reader->ruling->verdict = verdict;
    return true;
}

static void note_description(struct reader *reader, const char *description) {
    reader->spare_kind = strstr(description, "CTL")     ? FORM_CTLSPEC
                         : strstr(description, "LTL")   ? FORM_LTLSPEC
                         : strstr(description, "alpha") ? FORM_INVARSPEC
                                                        : FORM_NONE;
}

static bool read_text(struct reader *reader, GError **error) {
    for (char *line; reader->values <= MOST_VALUES && (line = stream_line(reader->stream, NULL));) {
        // An interactive session leaves its prompt before the first line of an answer.
        while (text_after(g_strstrip(line), "NuSMV >") || text_after(line, "nuXmv >"))
            line += strlen("NuSMV >");
        const char *formula = text_after(line, "-- specification ");
        const char *invariant = text_after(line, "-- invariant ");
        formula = formula ? formula : text_after(line, "-- LTL specification ");
        char *equals = strchr(line, '=');
        if (formula || invariant) {
            if (!read_verdict(reader, formula ? formula : invariant, !formula, error))
                return false;
        } else if (text_after(line, "-> State") || text_after(line, "-> Input")) {
            begin_row(reader, text_after(line, "-> Input") != NULL);
        } else if (text_after(line, "-- Loop starts here")) {
            reader->marks_loop = true;
        } else if (text_after(line, "Trace Description:")) {
            note_description(reader, line);
        } else if (text_after(line, "Trace Type:") || text_after(line, "-- no counter") ||
                   text_after(line, "-- cannot prove")) {
            bool is_first = reader->ruling && reader->ruling->trace.length == 0 &&
                            reader->ruling->verdict != TRUTH_TRUE;
            reader->ruling = is_first && strstr(line, "Counterexample") ? reader->ruling : NULL;
            reader->has_verdicts |= *line == '-';
        } else if (equals && strcspn(line, " \t=") + strspn(line + strcspn(line, " \t="), " \t") ==
                                 (size_t)(equals - line)) {
            *equals = '\0';
            set_value(reader, g_strchomp(line), text_skip_space(equals + 1));
        }
    }
    return stream_check(reader->stream, error);
}

static void start_element(void *context, const struct xml_tag *tag) {
    struct reader *reader = context;
    g_autofree char *attribute =
        xml_attribute(tag, strcmp(tag->name, "value") == 0 ? "variable" : "desc");
    if (strcmp(tag->name, "counter-example") == 0)
        note_description(reader, attribute);
    if (text_is_one_of(tag->name, "state input"))
        begin_row(reader, *tag->name == 'i');
    text_replace(&reader->variable, attribute);
    g_string_truncate(reader->text, 0);
}

static void add_text(void *context, const char *text, size_t length) {
    g_string_append_len(((struct reader *)context)->text, text, (gssize)length);
}

static void end_element(void *context, const char *name) {
    struct reader *reader = context;
    if (strcmp(name, "value") == 0)
        set_value(reader, reader->variable, g_strstrip(reader->text->str));
    uint32_t state = 0;
    for (const char *at = reader->text->str; strcmp(name, "loops") == 0 &&
                                             *(at += strcspn(at, G_CSET_DIGITS)) &&
                                             text_read_uint(&at, &state);)
        VEC_PUSH(&reader->spare.trace.loops, state - 1);
}

// Such a trace goes to each specification that it refutes, or else to the first that it may be for.
static void place_spare(struct reader *reader, Stepper *stepper, struct progress *progress) {
    struct ruling *first = NULL;
    size_t candidates = 0;
    bool is_placed = false;
    for (size_t i = 0; i < reader->rulings->count; i++) {
        const struct spec *spec = &reader->design->specs.items[i];
        struct ruling *ruling = &reader->rulings->items[i];
        if (ruling->trace.length > 0 || ruling->verdict == TRUTH_TRUE ||
            (reader->spare_kind && spec->kind != reader->spare_kind))
            continue;
        enum truth before = ruling->verdict;
        *ruling = reader->spare;
        ruling->trace = trace_copy(&reader->spare.trace, reader->spare.trace.length);
        ruling->reason = g_strdup(ruling->reason);
        replay(ruling, spec, stepper, progress);
        bool refutes = ruling->outcome == OUTCOME_CONFIRMED;
        is_placed |= refutes;
        candidates++;
        if (!refutes && first)
            ruling_clear(ruling);
        first = first || refutes ? first : ruling;
        ruling->verdict = refutes ? TRUTH_FALSE : before;
    }
    enum truth verdict = first && candidates > 1 ? first->verdict : TRUTH_FALSE;
    if (first && is_placed)
        ruling_clear(first);
    if (first)
        first->verdict = verdict;
}

static bool has_unchecked(const Design *design) {
    VEC_EACH(item, &design->syntax.items)
        if (item->section == FORM_UNCHECKED)
            return true;
    return false;
}

static bool read_all(struct reader *reader, GPtrArray *warnings, GError **error) {
    const char *path = stream_path(reader->stream);
    bool is_xml = xml_root_is(stream_head(reader->stream, &(size_t){0}), "counter-example");
    if (is_xml
            ? !xml_read(reader->stream,
                        &(struct xml_handlers){start_element, end_element, add_text}, reader, error)
            : !read_text(reader, error))
        return false;
    if (reader->values > MOST_VALUES)
        return fail(error,
                    "%s: its traces hold more than %d values, in steps times variables. Check one "
                    "specification at a time.",
                    path, MOST_VALUES);
    if (!reader->has_verdicts && reader->spare.trace.length == 0)
        return fail(error,
                    "%s: has no verdict and no trace. Save what `NuSMV MODEL` prints, once it "
                    "accepts the model.",
                    path);
    if (reader->strays->len > 0 && reader->claimed.count == 0 && !has_unchecked(reader->design))
        return fail(
            error,
            "%s: none of its verdicts is on a specification of %s. Run NuSMV on that model again.",
            path, design_path(reader->design));
    g_autofree char *what =
        g_strdup_printf("%s: verdicts left out, as the model has no such specification", path);
    if (!has_unchecked(reader->design))
        warn_about(warnings, reader->strays, what, "");
    return true;
}

bool output_read(const char *path, Design *design, ruling_vec *rulings, GPtrArray *warnings,
                 struct progress *progress, GError **error) {
    g_autoptr(Stream) stream = stream_open(path, NULL, error);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) strays = strings_new();
    struct reader reader = {
        design,       rulings,         stream, &reader.spare, {.trace = trace_new(design)},
        .text = text, .strays = strays};
    bool ok = stream && read_all(&reader, warnings, error);
    g_autoptr(Stepper) stepper = stepper_new(design);
    for (size_t i = 0; ok && i < reader.claimed.count; i++)
        replay(&rulings->items[reader.claimed.items[i]],
               &design->specs.items[reader.claimed.items[i]], stepper, progress);
    if (ok && reader.spare.trace.length > 0)
        place_spare(&reader, stepper, progress);
    ruling_clear(&reader.spare);
    VEC_FREE(&reader.claimed);
    g_free(reader.variable);
    return ok;
}
