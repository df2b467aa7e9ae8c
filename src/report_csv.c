#include "base/text.h"
#include "src/report.h"

void report_csv(const struct report *report, FILE *out) {
    fputs("file,line,function,score,rank_best,rank_worst,ef,ep,reasons\n", out);
    for (struct report_row row = {0}; report_next(report, &row);) {
        char score[G_ASCII_DTOSTR_BUF_SIZE];
        char ef[G_ASCII_DTOSTR_BUF_SIZE];
        g_autofree char *paragraph = report_paragraph(&row);
        g_autofree char *file = text_csv_field(row.place.path);
        g_autofree char *function = text_csv_field(row.function ? row.function : "");
        g_autofree char *reasons = text_csv_field(paragraph);
        fprintf(out, "%s,%u,%s,%s,%u,%u,%s,%.0f,%s\n", file, row.place.line, function,
                text_number(row.entry->score, score), row.entry->rank_best, row.entry->rank_worst,
                text_number(row.ef, ef), row.ep, reasons);
    }
}
