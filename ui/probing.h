// Probes in the background, and brings what they find into the ranking.
#pragma once

#include "ui/app.h"

// Shows what would run, and asks.
void probing_offer(struct app *app);

void probing_follow(struct app *app);

// NULL when no probes are running.
char *probing_describe(const struct app *app);

void probing_cancel(struct app *app);

// Cancels, and waits until the copy is gone.
void probing_stop(struct app *app);
