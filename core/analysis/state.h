// What the files of this folder share.
#pragma once

#include "analysis/analysis.h"
#include "base/words.h"
#include "repo/line_map.h"
#include "repo/repo.h"

struct source {
    Document *covered; // the version that the coverage describes; NULL when that is unknown
    Document *current;
    line_map since_coverage;
    int64_t modified; // when `current` was read

    bool has_functions;

    bool compared_with_head, has_history;
    line_map since_head;
};

struct analysis {
    Spectrum *spectrum;
    struct place_order order;
    GPtrArray *warnings;

    const struct subject *subject;
    Listing *network;     // or NULL
    Heat *heat;           // likewise
    struct memo remedies; // of that
    Repo *repo;           // NULL without a project
    char *commit, *since;
    char *fingerprint; // of the run file, if there is one
    struct history history;
    finding_vec findings;
    struct source *sources;
    bool has_all_functions;
    Program *program;

    uint8_t *scopes; // of each line, whether or not test code is ranked
    size_t scope_counts[SCOPE_COUNT];
    bool ranks_test_code;
    index_vec ranked_lines;

    uint64_t *excluded;
    index_vec focus;
    fault_vec faults;
    Evidence *evidence;
    VEC(struct scoring *) scorings;
    uint32_t generation;
    int wake; // -1 unless slow methods work in the background

    uint64_t *checked;
};

extern const struct subject program_subject, network_subject, model_subject;

// Completes the functions that the coverage names.
void functions_settle(Analysis *analysis);

// Reads each file, and works out which version of it coverage from that time describes.
void sources_load(Analysis *analysis, const GPtrArray *provenances, int64_t coverage_time);
void sources_free(Analysis *analysis);
Program *sources_as_program(const Analysis *analysis);

bool scopes_judge(Analysis *analysis, const struct analysis_options *options, GError **error);
void scorings_clear(Analysis *analysis);
void scorings_add_reasons(const Analysis *analysis, const Ranking *ranking, uint32_t line,
                          GPtrArray *reasons);
void evidence_renew(Analysis *analysis);
bool history_settle(Analysis *analysis, const struct analysis_options *options, GError **error);
Spectrum *spectrum_add_changes(const Analysis *analysis);
void marks_load(Analysis *analysis);
