// Assembles a spectrum from coverage that arrives in any order. Files, elements, functions and
// runs that are named twice are one, so a source file is merged across the programs that hold it.
#pragma once

#include "base/error.h"
#include "spectrum/spectrum.h"

typedef struct builder Builder;

Builder *builder_new(void);
void builder_free(Builder *builder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Builder, builder_free)

// Each returns the index of what it names, adding it when it is new.
uint32_t builder_file(Builder *builder, const char *path);
uint32_t builder_element(Builder *builder, enum layer layer, uint32_t file, uint32_t line,
                         uint32_t detail);
uint32_t builder_function(Builder *builder, uint32_t file, const char *name, uint32_t first_line,
                          uint32_t last_line);

// For coverage that names each line's function. The first one given holds.
void builder_set_function(Builder *builder, uint32_t line_element, uint32_t function);

// Chooses the run that builder_cover adds to. With NULL, coverage belongs to no run.
void builder_select_run(Builder *builder, const char *name);
void builder_cover(Builder *builder, enum layer layer, uint32_t element);

// Declares an element, and covers it if `hit`. Line 0, which tools use for no line, is ignored.
void builder_record(Builder *builder, enum layer layer, uint32_t file, uint32_t line,
                    uint32_t detail, bool hit);

// NULL when there is none. Borrowed until a run is added.
struct run *builder_find_run(const Builder *builder, const char *name);
struct run *builder_selected_run(const Builder *builder);

// Takes over a finished run, which stays apart from any other of the same name.
void builder_add_run(Builder *builder, struct run *run);

// Moves a whole spectrum in, and frees it. `paths`, unless NULL, renames each of its files.
// With `join_runs`, a run that has no verdict yet joins the run of the same name.
void builder_absorb(Builder *builder, Spectrum *other, char *const *paths, bool join_runs);

// False once more elements have been named than a spectrum holds.
bool builder_check(const Builder *builder, const char *path, GError **error);

// The spectrum so far, borrowed until the builder is next used.
const Spectrum *builder_peek(Builder *builder);

// Hands over the spectrum. The builder can then only be freed.
Spectrum *builder_finish(Builder *builder);

// Consumes `spectrum` and returns it with new paths. Files that now share one are merged.
Spectrum *spectrum_rename_files(Spectrum *spectrum, char *const *paths);
