// "file:line:column: message", which Vim's quickfix, Emacs and most other editors read.
#include "base/files.h"
#include "base/text.h"
#include "src/report.h"

void report_quickfix(const struct report *report, FILE *out) {
    g_autofree char *here = path_real(".");
    const char *root = analysis_root(report->analysis);
    for (struct report_row row = {0}; report_next(report, &row);) {
        char rank[RANK_TEXT_SIZE];
        // An editor looks for a file from its own folder, not from the project's.
        g_autofree char *whole = root && *row.place.path != '/'
                                     ? g_build_filename(root, row.place.path, NULL)
                                     : g_strdup(row.place.path);
        const char *relative = here ? path_below(whole, here) : NULL;
        g_autofree char *reasons = report_paragraph(&row);
        g_autofree char *line =
            g_strdup_printf("%s:%u:1: rank %s, score %.2f. %s", relative ? relative : whole,
                            row.place.line, rank_text(row.entry, rank), row.entry->score, reasons);
        g_autofree char *clean = text_clean(line);
        fprintf(out, "%s\n", clean);
    }
}
