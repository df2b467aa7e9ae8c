// Runs a test process that has one of our adapters inside it, and follows what the adapter writes.
//
// The adapter reads the JSON file that $HOTLINE_ORDERS names:
//   journal             the file to append to
//   root                of the project
//   timeout             seconds for a test
//   jobs, shard, shard_count   0 when the user gave none
//   done                origins and tests not to run
//   first               origins to run first
//   alone               if present, the only tests to run, each by itself
//   crashed             those of them that died without coverage
// It appends JSON objects, a line each:
//   {"plan": 12}        so many more tests will run
//   {"start": name, "origin": ...}
//   {"cover": name, ...coverage}         for a test that may die before its end
//   {"end": name, "origin": ..., "verdict": ..., "output": ..., ...coverage}
//       with "debug": [folder, arguments...] to run it again, and "last": true if it ends the
//       process
//   {"finished": origin}   all of its tests have ended
//   {"abandon": name}   it was stopped for another test's sake, and is still to run
// Coverage is any of "lines": {path: [line, ...]}, "arcs": {path: [from, to, ...]} and "branches":
// {path: [line, number, ...]}. On PROTOCOL_TIMEOUT_SIGNAL, or by itself, it ends an overdue test.
#pragma once

#include "collect/session.h"

struct adapter {
    char *const *command;
    char *const *environment;
    int timeout_signal; // 0 when the adapter keeps the time itself

    // Whether the process may end with this status while tests are merely failing.
    bool (*is_normal_end)(int status);
};

bool journal_run(struct session *session, const struct adapter *adapter, GError **error);
