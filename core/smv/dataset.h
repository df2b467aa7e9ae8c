// The data set of Ono and Harie: a row for each specification, with its design, its verdict and its
// counterexample.
#pragma once

#include "smv/replay.h"

enum example_origin {
    ORIGIN_GIVEN,
    ORIGIN_NEGATED,
    ORIGIN_MUTATED,
    ORIGIN_GENERATED,
    ORIGIN_COUNT
};

extern const char *const ORIGIN_NAMES[ORIGIN_COUNT + 1];

// The strings belong to the data set.
struct example {
    const char *design, *spec;
    const char *counterexample; // a confirmed one, or ""
    const char *family;
    enum example_origin origin;
    bool is_false, is_held_out;
};

typedef struct dataset {
    VEC(struct example) examples;
    Names texts;
} Dataset;

// Copies the strings.
void dataset_add(Dataset *dataset, struct example example);
void dataset_clear(Dataset *dataset);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dataset, dataset_clear)

bool dataset_read(Dataset *dataset, const char *path, GError **error);
bool dataset_write(const Dataset *dataset, const char *path, GError **error);

// The model on one line, without comments and specifications.
char *design_text(const Design *design);

// "state x=1 i=- ; loop x=2 i=TRUE ; state x=2 i=FALSE", with the inputs of the step into each
// state.
char *trace_text(const Trace *trace, const Design *design);

// Whether the specification has the form "SPEC !(...)".
bool is_negation(const char *spec);

// A model's file, and where it belongs.
struct model_file {
    char *path, *family;
    char *output; // NuSMV's, beside it; or NULL
};

typedef VEC(struct model_file) model_file_vec;

// The models that are named, or lie in the folders that are.
bool model_files_find(model_file_vec *files, char *const *paths, GError **error);
void model_files_clear(model_file_vec *files);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(model_file_vec, model_files_clear)

struct dataset_plan {
    uint32_t generated, mutants; // models in all, and for each design
    uint32_t held_out;           // percent of the families
    uint32_t seed;
};

// A model that cannot be read is left out, with a warning.
bool dataset_build(Dataset *dataset, const model_file_vec *files, struct dataset_plan plan,
                   GPtrArray *warnings, struct progress *progress, GError **error);
