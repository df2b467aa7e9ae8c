// What takes the keys for a moment, over a view: a pager, a picker or a prompt. Opening one closes
// any other.
#pragma once

#include "ui/app.h"
#include "ui/terminal.h"

struct overlay;

typedef void overlay_chosen(struct app *app, size_t choice, void *context);
typedef void overlay_entered(struct app *app, const char *text);

// Text to read. A line's part before a tab is a key, or another thing that the rest explains.
void overlay_pager(struct app *app, const char *title, const char *text);

// A list to choose from, by moving or by typing the start of a name.
struct overlay *overlay_picker(struct app *app, const char *title, overlay_chosen *chosen,
                               void *context);
void picker_set_heading(struct overlay *picker, const char *text); // shown whole, above the choices
void picker_add(struct overlay *picker, const char *name, const char *summary, bool is_on);

// A line to type, in place of the key bar.
void overlay_prompt(struct app *app, const char *label, overlay_entered *entered);

void overlay_close(struct app *app);
void overlay_draw(struct app *app, struct rect area, struct rect bottom_row);

// `event` is what the key or the mouse would ask of a view.
void overlay_handle(struct app *app, const struct keystroke *key, const struct event *event);
