// Gathers tests as they end, and writes them to the store. A test's origin is what its runner can
// be asked to run: the test itself, or the program that holds it.
#pragma once

#include "repo/repo.h"
#include "spectrum/builder.h"
#include "spectrum/run_file.h"

typedef struct recorder Recorder;

// Borrows its arguments. Every so often, what it has is written to `partial_path`.
Recorder *recorder_new(Repo *repo, Provenance *provenance, const char *partial_path);
void recorder_free(Recorder *recorder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Recorder, recorder_free)

// Learns from the last run, at `path`, and takes over the tests that need not run again.
bool recorder_recall(Recorder *recorder, const char *path, bool resume, bool only_failed,
                     GError **error);

// The origins that were taken over, and those that failed in the last run.
const struct names *recorder_kept(const Recorder *recorder);
const struct names *recorder_failed_before(const Recorder *recorder);

// How many tests the origin had in the last run; at least 1.
uint32_t recorder_expected(const Recorder *recorder, const char *origin);

// Several threads may record. Each holds the lock for the calls that follow, and for the builder.
void recorder_lock(Recorder *recorder);
void recorder_unlock(Recorder *recorder);
Builder *recorder_builder(const Recorder *recorder);

// Copies a test's names, verdict and output, and has the builder take its coverage. With NULL, or
// for a test that it has already, coverage is dropped, and the result is false.
bool recorder_add(Recorder *recorder, const struct run *test);

// An open origin has more tests to come, so an interrupted run would have to repeat it.
void recorder_set_open(Recorder *recorder, const char *origin, bool is_open);
GPtrArray *recorder_warnings(const Recorder *recorder);

// Adds the origins of failing tests to `failing`. From now on, a failing test that is added again
// is flaky if it passed, and otherwise gains the coverage.
void recorder_begin_reruns(Recorder *recorder, struct names *failing);

bool recorder_all_passed(const Recorder *recorder);
void recorder_checkpoint(Recorder *recorder);

// Fails, and leaves the file as it was, when no test has coverage. The message ends with `remedy`.
bool recorder_finish(Recorder *recorder, const char *path, const char *remedy, GError **error);
