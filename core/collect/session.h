// What a runner works with, during one run of the tests.
#pragma once

#include "base/files.h"
#include "base/process.h"
#include "base/text.h"
#include "base/words.h"
#include "collect/gcov.h"
#include "collect/recipe.h"
#include "collect/recorder.h"

enum {
    DEFAULT_TIMEOUT = 120,       // seconds
    LONGEST_LISTING = 256 << 20, // bytes of a tool's output that is parsed
};

#define STAGE_TESTING "Running the tests"
#define STAGE_RETESTING "Running the failing tests again, alone"

struct repeater;

struct session {
    const char *root;
    const Recipe *recipe;
    struct progress *progress;
    uint32_t shard, shard_count;

    char *scratch;     // a temporary folder
    GStrv environment; // ours, but counters go into `scratch`
    char *library;     // to preload into C and C++ tests
    char *build;       // where the runner built the tests, if it needs to remember
    atomic_uint folders;

    // Unless NULL, the runner records nothing, and calls this with a way to run its tests.
    bool (*repeat)(struct session *session, const struct repeater *repeater, GError **error);

    // Once the build is done. `gcov` needs the recorder's lock.
    Recorder *recorder;
    Gcov *gcov;
    struct harnesses *harnesses; // while native tasks run
};

bool session_open(struct session *session, GError **error);
void session_close(struct session *session);

// A new, empty folder in the scratch folder.
char *session_new_folder(struct session *session, GError **error);

// The user's time limit, or else the project's if that is above 0, or else ours.
double session_timeout(const struct session *session, double projects);

// Runs a command that must succeed. The second returns its output, with errors only on failure.
bool session_do(const struct session *session, const char *folder, char *const *command,
                GError **error);
char *session_ask(const struct session *session, const char *folder, char *const *command,
                  GError **error);

// The path from which other programs can load the library, for as long as we run.
char *preload_library(GError **error);
