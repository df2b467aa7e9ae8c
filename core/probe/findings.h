// What probes have found, line by line. It never changes once it is shared.
#pragma once

#include "base/error.h"
#include "base/vec.h"

enum {
    MOST_PROBED_LINES = 1000
};

// The best that any change to a line did.
struct finding {
    char *path;
    uint32_t line;
    uint32_t tried;           // changes
    uint32_t cured, failing;  // of the failing tests that were tried
    uint32_t broken, passing; // of the passing tests that were tried
    char *what;               // "Forcing `a < b` false"
    char *before, *after;     // the line's text; `after` is NULL for a flip
};

typedef VEC(struct finding) finding_vec;

void finding_clear(struct finding *finding);
void findings_clear(finding_vec *findings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(finding_vec, findings_clear)

// From 0 to 1: the share cured, lessened by what it broke, and for a flip, which is no fix.
double finding_strength(const struct finding *finding);

// "Forcing `a < b` false makes all 3 failing tests pass and breaks none of 12 others."
char *finding_describe(const struct finding *finding);

// One line of JSON, and back. Reading a line's second finding replaces its first.
char *finding_write(const struct finding *finding);
bool findings_read(finding_vec *findings, const char *text);

// The store keeps those of one run, which `fingerprint` names.
finding_vec findings_load(const char *root, const char *fingerprint);
bool findings_save(const finding_vec *findings, const char *root, const char *fingerprint,
                   GError **error);
