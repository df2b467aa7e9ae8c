// For a recurrent network, the samples that pass through the suspect, in place of source.
#pragma once

#include "ui/app.h"

struct samples_pane {
    uint32_t suspect; // that it was scrolled for
    size_t top, count;
    int page;
};

void samples_pane_draw(struct app *app, struct samples_pane *pane, struct rect area, bool has_keys);
bool samples_pane_handle(struct samples_pane *pane, const struct event *event);
