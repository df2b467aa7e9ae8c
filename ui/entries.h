// How a ranking's entries look, in any view.
#pragma once

#include "ui/app.h"

enum {
    SCORE_DIGITS = 4,
    SCORE_WIDTH = SCORE_DIGITS + 2,
    COLD = -1
};

// From 0 to HEAT_STEPS - 1, or COLD when no failing test runs the line. Heat goes by rank, since
// formulas' scales have nothing in common.
int entry_heat(const struct app *app, const Ranking *ranking, const struct entry *entry);

static inline enum role row_role(bool is_selected, bool has_keys) {
    return !is_selected ? ROLE_TEXT : has_keys ? ROLE_SELECTED : ROLE_MARKED;
}

// The score on its heat, in SCORE_WIDTH columns.
void draw_score(struct pen *pen, int heat, double score);

// "parse.c:118", a function's name or a file's path.
char *entry_label(const struct app *app, const Ranking *ranking, const struct entry *entry);

// The width of the widest rank among so many entries.
int rank_width(const Ranking *ranking, size_t first, int rows);

// Writes the rank in so many columns; a range that does not fit becomes "12=".
void draw_rank(struct pen *pen, const struct entry *entry, int width);

// At the right end, an arrow and how far the entry has moved, if it has. Either may be NULL.
void draw_change(struct pen *pen, const struct entry *entry, const struct entry *before);

// Selects the next entry whose path, function or code matches the query.
bool search_entries(struct app *app, const Ranking *ranking, int direction);

// Writes a line of a file, highlighted. `hidden` columns are left out; -1 is its indentation.
void draw_code_line(struct app *app, struct pen *pen, uint32_t file, uint32_t line_number,
                    int hidden);
