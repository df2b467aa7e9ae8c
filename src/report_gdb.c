// Breakpoints, for `gdb -x`.
#include "base/text.h"
#include "collect/debugger.h"
#include "src/report.h"

void report_gdb(const struct report *report, FILE *out) {
    fputs("set breakpoint pending on\n", out);
    for (struct report_row row = {0}; report_next(report, &row);) {
        char rank[RANK_TEXT_SIZE];
        g_autofree char *breakpoint = gdb_breakpoint(row.place.path, row.place.line);
        fprintf(out, "# rank %s, score %.4f\n%s\n", rank_text(row.entry, rank), row.entry->score,
                breakpoint ? breakpoint : "# gdb cannot be told this file's name");
    }
}
