#pragma once

#include "ui/app.h"

void help_show_keys(struct app *app);

// The analysis's warnings, and what it leaves out of the ranking.
void help_show_warnings(struct app *app);
