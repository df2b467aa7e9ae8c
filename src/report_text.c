#include "base/text.h"
#include "src/report.h"
#include "src/table.h"

enum {
    WIDEST_CODE = 100
};

static void write_heading(const struct report *report, FILE *out) {
    const Analysis *analysis = report->analysis;
    g_autofree char *method = method_name(report->method);
    g_autofree char *left_out = analysis_describe_left_out(analysis);
    size_t skipped = analysis_count_runs(analysis, VERDICT_SKIPPED);
    fprintf(out, "%zu failed, %zu passed", analysis_count_runs(analysis, VERDICT_FAILED),
            analysis_count_runs(analysis, VERDICT_PASSED));
    if (skipped > 0)
        fprintf(out, ", %zu skipped", skipped);
    fprintf(out, ". %zu %s%s ranked by %s.\n", report->ranking->count,
            LEVEL_NAMES[report->ranking->level], plural(report->ranking->count), method);
    const Evidence *augmented = analysis_augmented(report->analysis, report->method);
    if (augmented != analysis_evidence(analysis)) {
        g_autofree char *done = augmentation_describe(analysis_evidence(analysis), augmented);
        fprintf(out, "%s\n", done);
    }
    if (left_out)
        fprintf(out, "Left out: %s.%s\n", left_out,
                analysis_count_lines(analysis, SCOPE_TEST_CODE)
                    ? " --with-tests ranks test code too."
                    : "");
}

static void add_code(struct table *table, const struct report *report,
                     const struct report_row *row) {
    if (row->place.state != PLACE_EXACT) {
        table_add(table, "%s",
                  row->place.state == PLACE_NO_SOURCE ? "" : "(changed since the tests ran)");
        return;
    }
    g_autofree char *code = analysis_code(report->analysis, row->entry->element);
    g_autofree char *clean = text_clean(code);
    bool is_long = g_utf8_strlen(clean, -1) > WIDEST_CODE;
    if (is_long)
        *g_utf8_offset_to_pointer(clean, WIDEST_CODE) = '\0';
    table_add(table, "%s%s", clean, is_long ? "..." : "");
}

static void write_faults(const Analysis *analysis, FILE *out) {
    const fault_vec *faults = analysis_faults(analysis);
    if (faults->count == 0 || analysis_focus(analysis)->count > 0)
        return;
    fprintf(out, "\nThe failing tests point to %zu separate faults. --fault N ranks one.\n",
            faults->count);
    struct table table = {.alignment = "lll"};
    table_add_headings(&table, "fault around tests");
    VEC_EACH(fault, faults) {
        g_autoptr(GPtrArray) names = g_ptr_array_new();
        VEC_EACH(run, &fault->runs)
            g_ptr_array_add(names, analysis_spectrum(analysis)->runs.items[*run].name);
        g_autofree char *tests = text_list(names, 2);
        struct place place = analysis_place(analysis, fault->line);
        table_add(&table, "%td", fault - faults->items + 1);
        table_add(&table, "%s:%u", place.path, place.line);
        table_add(&table, "%s", tests);
    }
    table_write(&table, out);
}

void report_text(const struct report *report, FILE *out) {
    write_heading(report, out);
    if (report->count == 0)
        return;
    const Evidence *evidence = analysis_evidence(report->analysis);
    struct table table = {.alignment = "lrrrlll"};
    table_add_headings(&table, "rank score failing passing place function code");
    g_autofree char *first_reasons = NULL;
    for (struct report_row row = {0}; report_next(report, &row);) {
        char rank[RANK_TEXT_SIZE];
        table_add(&table, "%s", rank_text(row.entry, rank));
        table_add(&table, "%.4f", row.entry->score);
        table_add(&table, "%u/%u", evidence->ef[row.entry->element], evidence->failed);
        table_add(&table, "%u/%u", evidence->ep[row.entry->element], evidence->passed);
        table_add(&table, "%s:%u", row.place.path, row.place.line);
        table_add(&table, "%s", row.function ? row.function : "");
        add_code(&table, report, &row);
        if (!first_reasons)
            first_reasons = report_paragraph(&row);
    }
    putc('\n', out);
    table_write(&table, out);
    size_t cut_tie = report->ranking->entries[report->count - 1].rank_worst - report->count;
    if (cut_tie > 0)
        fprintf(out, "... and %zu more in that tie. --top 0 lists all.\n", cut_tie);
    g_autofree char *why = text_clean(first_reasons);
    fprintf(out, "\nThe first: %s\n", why);
    write_faults(report->analysis, out);
}
