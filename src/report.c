#include "src/report.h"

bool report_next(const struct report *report, struct report_row *row) {
    const struct entry *entry = row->entry ? row->entry + 1 : report->ranking->entries;
    g_clear_pointer(&row->reasons, g_ptr_array_unref);
    if (entry == report->ranking->entries + report->count)
        return false;
    struct counts counts =
        evidence_counts(analysis_augmented(report->analysis, report->method), entry->element);
    *row = (struct report_row){
        .entry = entry,
        .place = analysis_place(report->analysis, entry->element),
        .function = report->ranking->level == LEVEL_FILE
                        ? NULL
                        : analysis_function(report->analysis, entry->element),
        .ef = counts.ef,
        .ep = counts.ep,
        .reasons = analysis_reasons(report->analysis, report->ranking, entry),
    };
    return true;
}

char *report_paragraph(const struct report_row *row) {
    GString *paragraph = g_string_new(NULL);
    for (unsigned i = 0; i < row->reasons->len; i++)
        g_string_append_printf(paragraph, "%s%s", i > 0 ? " " : "", (char *)row->reasons->pdata[i]);
    return g_string_free(paragraph, false);
}
