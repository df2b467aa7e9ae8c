// What the views share: the analysis, the way it is ranked, and the selected line.
#pragma once

#include "base/job.h"
#include "ui/details.h"
#include "ui/draw.h"
#include "ui/keys.h"
#include "ui/ui.h"

struct app;

// A view is one file that defines this, and one row in ui.c.
struct view {
    const char *name;
    char key;
    unsigned subjects; // that have it; 0 for all
    bool is_minor;     // in the key bar only while it is on show
    size_t state_size; // starts zeroed, and again for each new analysis
    void (*draw)(struct app *app, void *state, struct rect area);
    // False leaves the event to the actions that all views share.
    bool (*handle)(struct app *app, void *state, const struct event *event);
    // Moves to the next match in that direction. False when there is none. NULL searches the
    // ranking.
    bool (*search)(struct app *app, void *state, int direction);
    void (*clear)(void *state); // may be NULL
};

extern const struct view source_view, compare_view, graph_view, tests_view, commits_view,
    trace_view, gan_view;

enum {
    VIEW_COUNT = 7
};
extern const struct view *const VIEWS[VIEW_COUNT];

// Part of the screen that the mouse can act on.
struct zone {
    struct rect rect;
    struct event event;
};

struct app {
    const struct ui_options *options;
    Analysis *analysis; // NULL until the first one has loaded
    struct job *loading;
    struct testing *testing; // while the tests run
    Recipe recipe;           // for r, once it is known
    struct details *details;

    Probing *probing; // the last that was planned
    struct job *probe_job;
    unsigned probe_saves; // that the ranking has taken in

    struct method method;
    enum level level;
    bool owes_summary;    // of what augmentation changed, once that is known
    bool holds_selection; // otherwise it goes to the top of a ranking that comes in

    // The suspect is where the user is in the ranking. The cursor starts there, and may wander off
    // through the source.
    uint32_t suspect;
    uint32_t run; // that the trace view steps through
    uint32_t file, line_number;
    bool jumped; // the cursor was put there, rather than moved a step

    // The lines that the graph view last showed, and when.
    index_vec subgraph;
    uint32_t subgraph_generation;

    size_t view;
    void *states[VIEW_COUNT];
    struct overlay *overlay;
    VEC(struct zone) zones;
    char *query; // of the search under way, or NULL
    char *message;
    bool message_is_error;
    bool quitting;
};

const Spectrum *app_spectrum(const struct app *app);
const Ranking *app_ranking(const struct app *app);

// The line under the cursor; NONE where that is not code, or is stale.
uint32_t app_cursor_line(const struct app *app);

// The line that follows from view to view: the cursor's if that is ranked, or else the suspect.
uint32_t app_selected_line(const struct app *app);

// Makes the line the suspect, and puts the cursor on it.
void app_select(struct app *app, uint32_t line);
void app_select_position(struct app *app, const Ranking *ranking, size_t position);

// The suspect's position in a ranking; 0 if it has none there.
size_t app_position(const struct app *app, const Ranking *ranking);

// Call these around a change to what counts. A selection that was at the top stays at the top.
bool app_is_at_top(const struct app *app);
void app_follow_ranking(struct app *app, bool was_at_top);

// Whether the subject is among those of a view or a key.
bool app_offers(const struct app *app, unsigned subjects);

// The usual key whose meaning the user has given to this one; empty for none.
const char *app_key_meant(const struct app *app, const char *pressed);

// The keys that the user presses for any of the usual ones. Both are separated by spaces.
char *app_keys_for(const struct app *app, const char *usual);

// NULL when the key does nothing in the view, or with NULL in any.
const struct binding *app_find_binding(const struct app *app, const char *key, const char *view);

// Shows a message until the next key.
void app_say(struct app *app, const char *format, ...) G_GNUC_PRINTF(2, 3);
void app_complain(struct app *app, const GError *error);

void app_add_zone(struct app *app, struct rect rect, enum action action, int pane, long value);

// Where the query first matches in the text, or NULL. Case counts once the query has a capital.
const char *app_find_match(const struct app *app, const char *text, size_t length);
