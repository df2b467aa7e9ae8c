#include "ui/draw.h"

#include "base/text.h"

#include <curses.h>

enum {
    TAB_WIDTH = 4
};

static const char *const GLYPHS[2][GLYPH_COUNT] = {
    {"─", "│", "┴", "┌", "┐", "└", "┘", "…", "✓", "▶", "●", "▲", "▼", "┃",
     "▁", "▂", "▃", "▄", "▅", "▇", "█", "·", "░", "░", "▒", "▓", "▓", "█"},
    {"-", "|", "+", "+", "+", "+", "+", "~", "x", ">", "*", "^", "v", "|",
     ".", ":", "-", "=", "*", "#", "@", ".", ":", "-", "=", "*", "#", "@"},
};

// ncurses has one screen, so there is one way to draw on it.
static struct theme theme;
static bool ascii_only;
static const struct rect *clip;

void draw_configure(const struct theme *chosen, bool ascii) {
    theme = *chosen;
    ascii_only = ascii || !g_get_charset(NULL);
}

const char *glyph(enum glyph glyph) {
    return GLYPHS[ascii_only][glyph];
}

bool draw_is_ascii(void) {
    return ascii_only;
}

void draw_clip(const struct rect *rect) {
    clip = rect;
}

static bool is_clipped(int x, int y, int width) {
    return clip && !(rect_contains(*clip, x, y) && rect_contains(*clip, x + MAX(width, 1) - 1, y));
}

bool role_has_background(enum role role) {
    return theme.styles[role].background != NO_COLOUR;
}

static int choose_colour(int wanted, int base) {
    int colour = wanted == NO_COLOUR ? base : wanted;
    return colour < COLORS ? colour : NO_COLOUR;
}

static void use_role(enum role role, enum role base_role) {
    const struct style *own = &theme.styles[role];
    const struct style *base = &theme.styles[base_role];
    // A reversed row would turn each colour of text into a patch of background.
    if (base->reverse && own->background == NO_COLOUR && role != ROLE_MATCH)
        own = base;
    bool covers_base = own->background != NO_COLOUR;
    attr_t attributes = (own->bold || base->bold ? A_BOLD : 0) |
                        (own->italic || base->italic ? A_ITALIC : 0) |
                        (own->underline || base->underline ? A_UNDERLINE : 0) |
                        (own->reverse || (base->reverse && !covers_base) ? A_REVERSE : 0);
    int foreground = choose_colour(own->foreground, base->foreground);
    int background = choose_colour(own->background, base->background);
    int pair =
        foreground == NO_COLOUR && background == NO_COLOUR ? 0 : alloc_pair(foreground, background);
    attr_set(attributes, (short)MAX(pair, 0), NULL);
}

struct rect draw_begin(void) {
    erase();
    return (struct rect){.width = COLS, .height = LINES};
}

void draw_end(void) {
    refresh();
}

void draw_repaint_all(void) {
    clearok(curscr, true);
}

struct rect cut_top(struct rect *rect, int rows) {
    struct rect part = *rect;
    part.height = CLAMP(rows, 0, rect->height);
    rect->y += part.height;
    rect->height -= part.height;
    return part;
}

struct rect cut_bottom(struct rect *rect, int rows) {
    struct rect part = *rect;
    *rect = cut_top(&part, part.height - rows);
    return part;
}

struct rect cut_left(struct rect *rect, int columns) {
    struct rect part = *rect;
    part.width = CLAMP(columns, 0, rect->width);
    rect->x += part.width;
    rect->width -= part.width;
    return part;
}

struct rect cut_right(struct rect *rect, int columns) {
    struct rect part = *rect;
    *rect = cut_left(&part, part.width - columns);
    return part;
}

bool rect_contains(struct rect rect, int x, int y) {
    return x >= rect.x && x < rect.x + rect.width && y >= rect.y && y < rect.y + rect.height;
}

struct rect rect_within(struct rect rect, struct rect bounds) {
    cut_left(&rect, bounds.x - rect.x);
    cut_top(&rect, bounds.y - rect.y);
    cut_right(&rect, rect.x + rect.width - bounds.x - bounds.width);
    cut_bottom(&rect, rect.y + rect.height - bounds.y - bounds.height);
    return rect;
}

struct pen pen_at(struct rect rect, int row, enum role base) {
    if (row < 0 || row >= rect.height)
        return (struct pen){0};
    struct pen pen = {.x = rect.x, .y = rect.y + row, .end = rect.x + rect.width, .base = base};
    use_role(base, base);
    for (int x = pen.x; x < pen.end; x++)
        if (!is_clipped(x, pen.y, 1))
            mvaddch(pen.y, x, ' ');
    return pen;
}

int pen_room(const struct pen *pen) {
    return pen->end - pen->x;
}

void pen_skip(struct pen *pen, int columns) {
    pen->x += CLAMP(columns, 0, pen_room(pen));
}

struct pen pen_take(struct pen *pen, int columns) {
    struct pen part = *pen;
    pen_skip(pen, columns);
    part.end = pen->x;
    return part;
}

struct pen pen_take_right(struct pen *pen, int columns) {
    struct pen part = *pen;
    *pen = pen_take(&part, pen_room(&part) - columns);
    return part;
}

static gunichar next_shown(const char **text, const char *end) {
    gunichar character = text_next(text, end);
    return ascii_only && character > '~' ? '?' : character;
}

// A character of no width joins the one before it.
static void put(struct pen *pen, gunichar character, int width) {
    wchar_t wide = character == '\t' ? L' ' : (wchar_t)character;
    if (width > pen_room(pen))
        pen->x = pen->end;
    else if ((width > 0 || pen_room(pen) > 0) && !is_clipped(pen->x, pen->y, width))
        mvaddnwstr(pen->y, pen->x, &wide, 1);
    pen_skip(pen, width);
}

static void put_ellipsis(struct pen *pen) {
    put(pen, g_utf8_get_char(glyph(GLYPH_ELLIPSIS)), 1);
}

void pen_write(struct pen *pen, enum role role, const char *text) {
    use_role(role, pen->base);
    for (const char *end = text + strlen(text); text < end && pen_room(pen) > 0;) {
        gunichar character = next_shown(&text, end);
        int width = text_char_width(character);
        if (width >= pen_room(pen) && text[strspn(text, " ")] && character != ' ') {
            put_ellipsis(pen);
            pen->x = pen->end;
        } else {
            put(pen, character, width);
        }
    }
}

void pen_printf(struct pen *pen, enum role role, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *text = g_strdup_vprintf(format, values);
    va_end(values);
    pen_write(pen, role, text);
}

void pen_write_tail(struct pen *pen, enum role role, const char *text) {
    int excess = text_width(text) - pen_room(pen);
    if (excess > 0) {
        for (const char *end = text + strlen(text); excess >= 0 && text < end;)
            excess -= text_char_width(text_next(&text, end));
        use_role(role, pen->base);
        put_ellipsis(pen);
    }
    pen_write(pen, role, text);
}

void pen_write_right(struct pen *pen, enum role role, const char *text) {
    int width = text_width(text);
    if (width > pen_room(pen))
        return;
    struct pen right = pen_take_right(pen, width);
    pen_write(&right, role, text);
}

void pen_write_code(struct pen *pen, const char *text, size_t length, const uint8_t *roles,
                    int hidden) {
    const char *end = text + length;
    int column = 0;
    int role_in_use = -1;
    for (const char *at = text; at < end && pen_room(pen) > 0;) {
        int role = roles ? roles[at - text] : ROLE_TEXT;
        gunichar character = next_shown(&at, end);
        int width = character == '\t' ? TAB_WIDTH - column % TAB_WIDTH : text_char_width(character);
        column += width;
        if (role != role_in_use)
            use_role(role_in_use = role, pen->base);
        if (column <= hidden)
            continue;
        if (character == '\t' || column - width < hidden) {
            pen_skip(pen, MIN(width, column - hidden));
        } else if (width >= pen_room(pen) && at < end) {
            use_role(ROLE_DIM, pen->base);
            put_ellipsis(pen);
            pen->x = pen->end;
        } else {
            put(pen, character, width);
        }
    }
}

void pen_repeat(struct pen *pen, enum role role, enum glyph repeated) {
    use_role(role, pen->base);
    while (pen_room(pen) > 0)
        put(pen, g_utf8_get_char(glyph(repeated)), 1);
}

void draw_divider(struct rect column) {
    for (int row = 0; row < column.height; row++) {
        struct pen pen = pen_at(column, row, ROLE_TEXT);
        pen_repeat(&pen, ROLE_BORDER, GLYPH_DOWN);
    }
}

static void draw_edge(struct rect row, enum glyph left, enum glyph right, const char *title) {
    struct pen pen = pen_at(row, 0, ROLE_TEXT);
    pen_write(&pen, ROLE_BORDER, glyph(left));
    pen_write_right(&pen, ROLE_BORDER, glyph(right));
    if (title)
        pen_printf(&pen, ROLE_ACCENT, " %s ", title);
    pen_repeat(&pen, ROLE_BORDER, GLYPH_ACROSS);
}

struct rect draw_box(struct rect area, int width, int height, const char *title) {
    cut_left(&area, (area.width - width - 4) / 2);
    cut_top(&area, (area.height - height - 2) / 2);
    struct rect column = cut_left(&area, width + 4);
    struct rect box = cut_top(&column, height + 2);
    draw_edge(cut_top(&box, 1), GLYPH_TOP_LEFT, GLYPH_TOP_RIGHT, title);
    draw_edge(cut_bottom(&box, 1), GLYPH_BOTTOM_LEFT, GLYPH_BOTTOM_RIGHT, NULL);
    draw_divider(cut_left(&box, 1));
    draw_divider(cut_right(&box, 1));
    for (int row = 0; row < box.height; row++)
        pen_at(box, row, ROLE_TEXT);
    cut_left(&box, 1);
    cut_right(&box, 1);
    return box;
}

// Where the first row of a line ends.
static const char *find_break(const char *text, const char *end, int width) {
    const char *last_space = NULL;
    const char *indent_end = text_skip_space(text);
    for (const char *at = text; at < end;) {
        const char *start = at;
        gunichar character = text_next(&at, end);
        if (character == ' ' && start > indent_end)
            last_space = start;
        width -= character == '\t' ? TAB_WIDTH : text_char_width(character);
        if (width < 0 && start > text)
            return last_space ? last_space : start;
    }
    return end;
}

GPtrArray *wrap_text(const char *text, int width) {
    GPtrArray *rows = strings_new();
    while (*text) {
        const char *end = text + strcspn(text, "\n");
        do {
            const char *stop = find_break(text, end, width);
            g_ptr_array_add(rows, g_strndup(text, (size_t)(stop - text)));
            text = stop + (stop < end && *stop == ' ');
        } while (text < end);
        text += *text == '\n';
    }
    return rows;
}

void draw_paragraph(struct rect *rect, enum role role, const char *text) {
    g_autoptr(GPtrArray) rows = wrap_text(text, rect->width);
    for (unsigned i = 0; i < rows->len; i++) {
        struct pen pen = pen_at(cut_top(rect, 1), 0, ROLE_TEXT);
        pen_write(&pen, role, rows->pdata[i]);
    }
}

void draw_notice(struct rect area, const char *text) {
    cut_top(&area, 1);
    cut_left(&area, 1);
    cut_right(&area, 1);
    draw_paragraph(&area, ROLE_DIM, text);
}
