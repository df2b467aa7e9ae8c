// Opens analyses in the background: the first, and one for each result of running the tests.
#pragma once

#include "ui/app.h"

// Starts on the options' inputs, or on a run file. Work under way is dropped.
void loading_start(struct app *app, const char *run_file);

// Takes a finished analysis in. False, with the error, when there is nothing to show.
bool loading_collect(struct app *app, GError **error);

void loading_drop_analysis(struct app *app);
