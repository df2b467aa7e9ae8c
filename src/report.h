// A ranking, written out. Each format is one file, and one row in rank.c.
#pragma once

#include "analysis/analysis.h"

#include <stdio.h>

struct report {
    Analysis *analysis;
    const struct method *method;
    const Ranking *ranking;
    size_t count; // of the entries to list
};

// What every format says of an entry.
struct report_row {
    const struct entry *entry;
    struct place place;
    const char *function; // may be NULL
    double ef, ep;
    GPtrArray *reasons;
};

// Steps through the listed entries, starting from a zeroed row. False at the end.
bool report_next(const struct report *report, struct report_row *row);

// The row's reasons as one paragraph.
char *report_paragraph(const struct report_row *row);

typedef void report_writer(const struct report *report, FILE *out);
report_writer report_text, report_json, report_csv, report_sarif, report_gdb, report_quickfix;
