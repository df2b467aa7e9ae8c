// The rows at the top and bottom of every view.
#pragma once

#include "ui/app.h"

void bars_draw_status(struct app *app, struct rect row);

// The message if there is one, or else the views and the main keys.
void bars_draw_keys(struct app *app, struct rect row);
