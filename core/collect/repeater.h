// Runs chosen tests again and again, for their verdicts alone. A runner offers one in place of its
// usual run when the session has a `repeat`.
#pragma once

#include "collect/session.h"

// Names the file of switches that probed code reads.
#define SWITCHES_VARIABLE "HOTLINE_SWITCHES"

// The name under which an origin as a whole passes.
#define WHOLE_ORIGIN ""

enum {
    MOST_MEGABYTES = 4096 // for each process of a test
};

struct repeat {
    const char *origin;
    const char *switches;
    double timeout;  // seconds
    Names passed;    // gets the cases that did
    uint32_t failed; // and how many said that they did not
    GString *output; // gets the end of the output
};

struct repeater {
    uint32_t jobs; // so many threads may use it at once
    bool (*run)(const struct repeater *repeater, struct repeat *repeat, GError **error);
    void *context;
};

struct task;
bool native_repeat(struct session *session, struct task *tasks, size_t count, uint32_t jobs,
                   GError **error);

// `environment` loads the plugin that serves requests.
bool pytest_repeat(struct session *session, GStrv *environment, GError **error);
