// Runs the tests in the background, ranks what they have recorded so far, and debugs one.
#pragma once

#include "ui/app.h"

// Shows the command, and asks which tests to run.
void testing_offer(struct app *app);

void testing_start(struct app *app, const struct collection *collection);

// Takes in news. False, with the error, when the run failed and there is nothing else to show.
bool testing_follow(struct app *app, GError **error);

// NULL when no tests are running.
char *testing_describe(const struct app *app);

void testing_cancel(struct app *app);

// Cancels, and waits until the tests' processes are gone.
void testing_stop(struct app *app);

// Opens a failing test that runs the cursor's line in a debugger. `preferred` may be NONE.
void testing_debug(struct app *app, uint32_t preferred);
