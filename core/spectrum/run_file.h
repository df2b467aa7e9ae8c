// The SQLite file in which `hotline run` keeps a spectrum and where it came from. docs/store.md
// has its layout.
#pragma once

#include "base/error.h"
#include "spectrum/spectrum.h"

#define RUN_FILE_ID "HotL" // SQLite's application id, at RUN_FILE_ID_OFFSET
enum {
    RUN_FILE_ID_OFFSET = 68
};

// The text of a source file when its tests ran.
struct source_version {
    char *blob_id;
    char *text; // NULL when git has that blob
    size_t length;
};

typedef struct provenance {
    char *revision;    // HEAD, or NULL
    char *fingerprint; // of the command and the working tree; a run resumes only if it holds
    int64_t started;   // nanoseconds since the epoch
    uint32_t shard, shard_count;
    GHashTable *versions; // by path
    GPtrArray *warnings;
    bool is_partial;         // the tests are still running, or were interrupted
    GPtrArray *open_origins; // of which only some tests have ended
} Provenance;

Provenance *provenance_new(void);
void provenance_free(Provenance *provenance);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Provenance, provenance_free)

void provenance_add_version(Provenance *provenance, const char *path, const char *blob_id,
                            const char *text, size_t length);

// Replaces the file only once the new one is whole. `paths` are the names to give the files.
bool run_file_write(const char *path, const Spectrum *spectrum, char *const *paths,
                    const Provenance *provenance, GError **error);

// Fills an empty `provenance`. An element may stand twice; builder_absorb merges them.
Spectrum *run_file_read(const char *path, Provenance *provenance, GError **error);

// Whether the source files that both know are the same.
bool provenances_agree(const Provenance *first, const Provenance *second);
