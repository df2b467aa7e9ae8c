// The data set as text.
#include "smv/dataset.h"

#include "base/files.h"
#include "base/sheet.h"
#include "base/text.h"

const char *const ORIGIN_NAMES[] = {"given", "negated", "mutated", "generated", NULL};

enum column {
    DESIGN,
    SPEC,
    VERDICT,
    COUNTEREXAMPLE,
    FAMILY,
    ORIGIN,
    SPLIT,
    COLUMN_COUNT
};

static const char *const HEADINGS[] = {"design", "specification", "verdict", "counterexample",
                                       "family", "origin",        "split"};

static const char *keep(Dataset *dataset, const char *text) {
    uint32_t number = names_add(&dataset->texts, text);
    return dataset->texts.strings.items[number];
}

void dataset_add(Dataset *dataset, struct example example) {
    example.design = keep(dataset, example.design);
    example.spec = keep(dataset, example.spec);
    example.counterexample = keep(dataset, example.counterexample);
    example.family = keep(dataset, example.family);
    VEC_PUSH(&dataset->examples, example);
}

void dataset_clear(Dataset *dataset) {
    VEC_FREE(&dataset->examples);
    names_clear(&dataset->texts);
}

static bool add_row(Dataset *dataset, char *const *row, const uint32_t *columns) {
    const char *cells[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++)
        cells[column] = columns[column] < g_strv_length((char **)row) ? row[columns[column]] : "";
    struct example example = {cells[DESIGN],
                              cells[SPEC],
                              cells[COUNTEREXAMPLE],
                              cells[FAMILY],
                              .is_false = g_ascii_strcasecmp(cells[VERDICT], "false") == 0,
                              .is_held_out = g_ascii_strcasecmp(cells[SPLIT], "test") == 0};
    for (int origin = 0; origin < ORIGIN_COUNT; origin++)
        example.origin = g_ascii_strcasecmp(cells[ORIGIN], ORIGIN_NAMES[origin]) == 0
                             ? (enum example_origin)origin
                             : example.origin;
    dataset_add(dataset, example);
    return (example.is_false || g_ascii_strcasecmp(cells[VERDICT], "true") == 0) &&
           (example.is_held_out || columns[SPLIT] == NONE ||
            g_ascii_strcasecmp(cells[SPLIT], "train") == 0);
}

bool dataset_read(Dataset *dataset, const char *path, GError **error) {
    g_autoptr(GPtrArray) rows = sheet_read(path, error);
    if (!rows)
        return false;
    uint32_t columns[COLUMN_COUNT];
    for (int column = 0; column < COLUMN_COUNT; column++)
        if ((columns[column] =
                 rows->len > 1 ? sheet_column(rows->pdata[0], HEADINGS[column]) : NONE) == NONE &&
            column <= VERDICT)
            return fail(error,
                        "%s:1: needs a column headed \"%s\", and rows below. `hotline smv dataset` "
                        "writes such a file.",
                        path, HEADINGS[column]);
    for (unsigned i = 1; i < rows->len; i++)
        if (!add_row(dataset, rows->pdata[i], columns))
            return fail(
                error, "%s: row %u needs a verdict of true or false, and a split of train or test.",
                path, i + 1);
    return true;
}

static void write_rows(FILE *file, const void *context) {
    const Dataset *dataset = context;
    for (int column = 0; column < COLUMN_COUNT; column++)
        fprintf(file, "%s%c", HEADINGS[column], column + 1 < COLUMN_COUNT ? ',' : '\n');
    VEC_EACH(example, &dataset->examples) {
        const char *cells[] = {example->design,
                               example->spec,
                               example->is_false ? "false" : "true",
                               example->counterexample,
                               example->family,
                               ORIGIN_NAMES[example->origin],
                               example->is_held_out ? "test" : "train"};
        for (int column = 0; column < COLUMN_COUNT; column++) {
            g_autofree char *field = text_csv_field(cells[column]);
            fprintf(file, "%s%c", field, column + 1 < COLUMN_COUNT ? ',' : '\n');
        }
    }
}

bool dataset_write(const Dataset *dataset, const char *path, GError **error) {
    return file_write(path, write_rows, dataset, error);
}

char *design_text(const Design *design) {
    const struct lexeme *lexemes = design->syntax.lexemes.items;
    const struct lexeme *from = lexemes;
    GString *text = g_string_new(NULL);
    VEC_EACH(item, &design->syntax.items)
        if (item->section >= FORM_CTLSPEC) {
            lexemes_append_text(text, from, lexemes + item->first);
            g_string_append(text, from < lexemes + item->first ? " " : "");
            from = lexemes + item->end;
        }
    const struct lexeme *end = from;
    while (end->kind != LEXEME_END)
        end++;
    lexemes_append_text(text, from, end);
    return g_strchomp(g_string_free(text, false));
}

char *trace_text(const Trace *trace, const Design *design) {
    GString *text = g_string_new(NULL);
    for (uint32_t step = 0; step < trace->length; step++) {
        g_string_append(g_string_append(text, step ? " ; " : ""),
                        indices_have(&trace->loops, step) ? "loop" : "state");
        for (size_t i = 0; i < trace->width; i++) {
            size_t start = text->len + 1;
            g_string_append_printf(text, " %s=", design->variables.items[i].name);
            design_append_value(design, &design->variables.items[i], trace_row(trace, step)[i],
                                text);
            g_strdelimit(text->str + start, " ", '_');
        }
    }
    return g_string_free(text, false);
}

bool is_negation(const char *spec) {
    const char *at = text_after(text_skip_space(strchrnul(spec, ' ')), "!(");
    for (int depth = 1; at && *at; at++)
        if ((depth += (*at == '(') - (*at == ')')) == 0)
            return !at[1] || g_str_has_prefix(at + 1, " IN ");
    return false;
}
