// The face of the core: open a subject, ask for a ranking, and ask about its lines. An analysis
// belongs to one thread at a time. Lines and files are indices into its spectrum.
#pragma once

#include "base/document.h"
#include "base/progress.h"
#include "probe/probe.h"
#include "rank/commits.h"
#include "rank/faults.h"
#include "rank/ranker.h"
#include "rank/ranking.h"
#include "rank/subgraph.h"
#include "rnn/listing.h"
#include "smv/heat.h"

typedef struct analysis Analysis;

// Lists end with NULL, or are NULL.
struct analysis_options {
    const char *folder;   // any folder of the project; NULL to do without source
    char *const *inputs;  // none: whatever the project has
    const char *revision; // that the coverage describes; NULL for the working tree
    const char *since;    // the last good revision; NULL for the one that the store remembers
    char *const *include; // paths to rank, as globs; with either list, saved ones are ignored
    char *const *exclude;
    bool with_test_code;
    bool save_paths; // remember `include` and `exclude`
    uint32_t seed;
};

// Bits, so that a table can say to which subjects a row applies.
enum subject_kind {
    SUBJECT_PROGRAM = 1,
    SUBJECT_NETWORK = 2,
    SUBJECT_MODEL = 4,
};

// What faults are looked for in. A subject is one file that defines this, and one row in
// analysis.c.
struct subject {
    enum subject_kind kind;
    const char *run;                     // what one is called
    const char *covered;                 // starts a sentence on the runs that cover an element
    const char *no_failure, *no_success; // warnings
    const struct ranker *ranker;         // its own combined one, or NULL

    // The path of its input; NULL if the inputs, or the project without any, are for another.
    char *(*find)(const char *root, char *const *inputs);
    bool (*load)(Analysis *analysis, const char *path, const struct analysis_options *options,
                 struct progress *progress, GError **error);
};

// Fails with ERROR_NO_COVERAGE when the inputs hold no per-test coverage, or there are none.
Analysis *analysis_open(const struct analysis_options *options, struct progress *progress,
                        GError **error);
void analysis_close(Analysis *analysis);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Analysis, analysis_close)

const Spectrum *analysis_spectrum(const Analysis *analysis);
const GPtrArray *analysis_warnings(const Analysis *analysis);
const char *analysis_root(const Analysis *analysis);   // NULL without a project
const char *analysis_commit(const Analysis *analysis); // whose source is shown, or NULL

const struct subject *analysis_subject(const Analysis *analysis);

// Each is NULL for the other subjects.
const Listing *analysis_network(const Analysis *analysis);
Heat *analysis_model(const Analysis *analysis);

// The combined ranker knows only programs, so for a network it gives way to a formula.
struct method analysis_suit_method(const Analysis *analysis, struct method method);

// Runs that count

const Evidence *analysis_evidence(const Analysis *analysis);
size_t analysis_count_runs(const Analysis *analysis, enum verdict verdict);

bool analysis_is_excluded(const Analysis *analysis, uint32_t run);
void analysis_exclude(Analysis *analysis, uint32_t run, bool excluded);

// The only failing runs that count; empty for all of them.
const index_vec *analysis_focus(const Analysis *analysis);
void analysis_set_focus(Analysis *analysis, const uint32_t *runs, size_t count);

// Failing runs that seem to have separate faults, the largest group first; empty if they do not.
const fault_vec *analysis_faults(const Analysis *analysis);

// Lines that count

enum scope {
    SCOPE_RANKED,
    SCOPE_TEST_CODE,
    SCOPE_SYSTEM,
    SCOPE_EXCLUDED,
    SCOPE_NO_CODE, // a blank line, comment or brace within a block that some tools count whole
    SCOPE_COUNT
};

enum scope analysis_scope(const Analysis *analysis, uint32_t line);
size_t analysis_count_lines(const Analysis *analysis, enum scope scope);

// "12 lines of test code and 3 of excluded paths"; NULL when everything is ranked.
char *analysis_describe_left_out(const Analysis *analysis);

bool analysis_ranks_test_code(const Analysis *analysis);
void analysis_rank_test_code(Analysis *analysis, bool ranked);

// Rankings

// Changes whenever the runs or lines that count do.
uint32_t analysis_generation(const Analysis *analysis);

// Borrowed until the runs or lines that count change. Empty when no failing run counts.
const Ranking *analysis_ranking(Analysis *analysis, const struct method *method, enum level level);

// The evidence that the ranking rests on, with any rows that the augmenter made or dropped.
const Evidence *analysis_augmented(Analysis *analysis, const struct method *method);

// Why the entry stands where it does, in plain sentences.
GPtrArray *analysis_reasons(Analysis *analysis, const Ranking *ranking, const struct entry *entry);

// Of one line, or with NONE of the whole failure. Borrowed like a ranking. NULL while it is worked
// out in the background.
const Explanation *analysis_explanation(Analysis *analysis, const struct augmenter *augmenter,
                                        uint32_t line, struct progress *progress);

// The commits that most likely brought the fault in, by the method's ranking. Likewise.
const Commits *analysis_commits(Analysis *analysis, const struct method *method,
                                struct progress *progress);

// Probes

// What to probe, in the order of the ranking. `build` may be NULL. It runs nothing.
Probing *analysis_plan_probes(Analysis *analysis, const struct method *method, const char *build,
                              GError **error);

// The change to the line that did the failing tests most good; NULL if none did any.
const struct finding *analysis_cure(const Analysis *analysis, uint32_t line);

// Reads the findings from the store again.
void analysis_take_findings(Analysis *analysis);

// Slow methods

// Asking for a ranking waits for it. This does the waiting beforehand, with progress.
void analysis_prepare(Analysis *analysis, const struct method *method, struct progress *progress);

// From now on a simpler method stands in while a job works, which then writes to the eventfd.
void analysis_work_in_background(Analysis *analysis, int wake);

// The method, or the one that stands in for it.
struct method analysis_method_in_use(Analysis *analysis, const struct method *method);

// That of the method's job, or of any job with NULL. NULL when there is none.
const struct progress *analysis_progress(const Analysis *analysis, const struct method *method);

// Takes in finished jobs, and says whether there were any.
bool analysis_collect(Analysis *analysis);

// Cancelled methods do not start again until a retry.
void analysis_cancel(Analysis *analysis);
void analysis_retry(Analysis *analysis);

// Source

enum place_state {
    PLACE_EXACT,
    PLACE_EDITED, // the line has changed since its coverage; this is the nearest place
    PLACE_STALE,  // the file does not fit its coverage, and the line is the coverage's
    PLACE_NO_SOURCE,
};

struct place {
    const char *path;
    uint32_t line;
    enum place_state state;
};

// Where a line is in its file's source as that stands now.
struct place analysis_place(const Analysis *analysis, uint32_t line);

// The line that stands, unchanged, at a place in the source; NONE for any other.
uint32_t analysis_line_at(const Analysis *analysis, uint32_t file, uint32_t line_number);

// Reads "FILE:LINE", where the file may be the end of a path. False for other text. The line is
// NONE if the coverage has nothing there.
bool analysis_parse_place(const Analysis *analysis, const char *text, uint32_t *line);

// The line's text without the space around it; empty unless its place is exact.
char *analysis_code(const Analysis *analysis, uint32_t line);

// A file's lines, in order.
const uint32_t *analysis_file_lines(const Analysis *analysis, uint32_t file, size_t *count);

// NULL when the project does not have the file. Borrowed until the next refresh.
Document *analysis_source(const Analysis *analysis, uint32_t file);

// Reads the file again if it has changed on disk, and says whether it had.
bool analysis_refresh(Analysis *analysis, uint32_t file);

// The name of the line's function, or NULL. The source is parsed when the coverage does not say.
const char *analysis_function(Analysis *analysis, uint32_t line);

// Does that parsing for every file, side by side.
void analysis_name_functions(Analysis *analysis);

// The line in HEAD, or in the commit on show, that a line of the source comes from. 0 when it is
// not committed, and NONE when there is no history to ask.
uint32_t analysis_committed_line(Analysis *analysis, uint32_t file, uint32_t line_number);

// Where a line of the source on show is in the file on disk.
uint32_t analysis_working_line(const Analysis *analysis, uint32_t file, uint32_t line_number);

// Checked marks. They follow a line's text, so they survive a move and end with an edit.

// With a ranking, both concern all the lines of the entry that stands for the line.
bool analysis_is_checked(const Analysis *analysis, const Ranking *ranking, uint32_t line);

// The mark holds even if it cannot be stored.
bool analysis_set_checked(Analysis *analysis, const Ranking *ranking, uint32_t line, bool checked,
                          GError **error);
