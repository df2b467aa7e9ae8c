// The cursor's file: highlighted code, the heat gutter and the minimap.
#pragma once

#include "ui/app.h"

enum {
    PANE_LIST = 1,
    PANE_SOURCE
};

struct source_pane {
    size_t top;
    int hidden_columns;
    int page;
};

void source_pane_draw(struct app *app, struct source_pane *pane, struct rect area, bool has_keys);
bool source_pane_handle(struct app *app, struct source_pane *pane, const struct event *event);

// Moves the cursor to the file's next line that matches the query.
bool source_pane_search(struct app *app, int direction);
