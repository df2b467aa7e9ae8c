// The pane that says why the line under the cursor stands where it does, and which tests run it.
#pragma once

#include "ui/app.h"

// Draws at the bottom of `area`, and cuts that off. `divider` is the column of a divider that
// meets it from above, or 0. `with_code` repeats the line, for views that may not show it whole.
void why_pane_draw(struct app *app, const Ranking *ranking, struct rect *area, int divider,
                   bool with_code);
