// Choosing the ranker and the augmenter, and following those that take time.
#pragma once

#include "ui/overlay.h"

void methods_use(struct app *app, struct method method);

void methods_pick_ranker(struct app *app);
void methods_pick_augmenter(struct app *app);
void methods_toggle_gan(struct app *app);

// Takes in finished work, and says what augmentation has changed.
void methods_follow(struct app *app);

// Stops the work, and stays with what is on show.
void methods_cancel(struct app *app);

// The ranking without augmentation, to show moves against; NULL when there is none to undo.
const Ranking *methods_baseline(const struct app *app, enum level level);
