// The text that coverage describes, so that it can follow its lines through later edits.
#pragma once

#include "repo/repo.h"
#include "spectrum/builder.h"
#include "spectrum/run_file.h"

// Adds the version of each of the project's files among `paths`, unless it was edited after the
// tests started.
void snapshot_take(Repo *repo, const GPtrArray *paths, Provenance *provenance);

// The file as it was; NULL when that is not known. `current`, which may be NULL, often is it.
Document *snapshot_read(Repo *repo, const Provenance *provenance, const char *path,
                        Document *current);

// Moves an earlier spectrum's runs into the builder, on the lines where their code is now. Lines
// that have been edited since are dropped.
void snapshot_carry_over(Repo *repo, const Provenance *provenance, Spectrum *earlier,
                         Builder *builder);
