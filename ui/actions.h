// What keys do in every view, unless the view does something of its own.
#pragma once

#include "ui/app.h"

void actions_handle(struct app *app, const struct event *event);
