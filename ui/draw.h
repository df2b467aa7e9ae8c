// Drawing. All text passes through here, where it is made safe, measured in cells and clipped.
#pragma once

#include "ui/theme.h"

struct rect {
    int x, y, width, height;
};

// Writes along one row, up to but not including the column `end`.
struct pen {
    int x, y, end;
    enum role base; // shows through wherever another role sets nothing
};

enum glyph {
    GLYPH_ACROSS,
    GLYPH_DOWN,
    GLYPH_JOIN_UP,
    GLYPH_TOP_LEFT,
    GLYPH_TOP_RIGHT,
    GLYPH_BOTTOM_LEFT,
    GLYPH_BOTTOM_RIGHT,
    GLYPH_ELLIPSIS,
    GLYPH_CHECK,
    GLYPH_POINTER,
    GLYPH_DOT,
    GLYPH_RISE,
    GLYPH_FALL,
    GLYPH_THUMB,
    GLYPH_BAR,                            // the lowest of HEAT_STEPS
    GLYPH_SHADE = GLYPH_BAR + HEAT_STEPS, // likewise
    GLYPH_COUNT = GLYPH_SHADE + HEAT_STEPS,
};

// ASCII is also used when the locale is not UTF-8.
void draw_configure(const struct theme *theme, bool ascii);

const char *glyph(enum glyph glyph);
bool draw_is_ascii(void);
bool role_has_background(enum role role);

// Clears the screen and returns it.
struct rect draw_begin(void);
void draw_end(void);
void draw_repaint_all(void);

// Each cuts so many rows or columns off the rectangle, as far as it has them, and returns those.
struct rect cut_top(struct rect *rect, int rows);
struct rect cut_bottom(struct rect *rect, int rows);
struct rect cut_left(struct rect *rect, int columns);
struct rect cut_right(struct rect *rect, int columns);

bool rect_contains(struct rect rect, int x, int y);
struct rect rect_within(struct rect rect, struct rect bounds);

// Until it is called with NULL, nothing is drawn outside the rectangle, which it borrows.
void draw_clip(const struct rect *rect);

// A pen at the start of a row of the rectangle, which is first filled with the base role. A row
// outside the rectangle gives a pen that writes nothing.
struct pen pen_at(struct rect rect, int row, enum role base);

// A pen for the next, or last, so many columns of this one's, which then skips them.
struct pen pen_take(struct pen *pen, int columns);
struct pen pen_take_right(struct pen *pen, int columns);

int pen_room(const struct pen *pen);
void pen_skip(struct pen *pen, int columns);

// Text that does not fit ends in an ellipsis.
void pen_write(struct pen *pen, enum role role, const char *text);
void pen_printf(struct pen *pen, enum role role, const char *format, ...) G_GNUC_PRINTF(3, 4);

// Text that does not fit loses its start instead, which suits paths.
void pen_write_tail(struct pen *pen, enum role role, const char *text);

// Writes at the right end, if there is room.
void pen_write_right(struct pen *pen, enum role role, const char *text);

// Writes code with a role for each byte, or none. Tabs are expanded, and the first `hidden`
// columns are left out.
void pen_write_code(struct pen *pen, const char *text, size_t length, const uint8_t *roles,
                    int hidden);

void pen_repeat(struct pen *pen, enum role role, enum glyph glyph);
void draw_divider(struct rect column);

// Clears a framed box in the middle of `area`, and returns its inside.
struct rect draw_box(struct rect area, int width, int height, const char *title);

// Splits text at newlines, and between words where a line is wider than `width`.
GPtrArray *wrap_text(const char *text, int width);

// Draws wrapped text from the top of the rectangle, and cuts off the rows that it used.
void draw_paragraph(struct rect *rect, enum role role, const char *text);

// Dim text, with a margin, in place of what a pane cannot show.
void draw_notice(struct rect area, const char *text);
