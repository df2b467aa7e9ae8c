#include "ui/overlay.h"

#include "base/text.h"

enum {
    WIDEST_PAGER = 100,
    LONGEST_INPUT = 500,
    PANE_OVERLAY = -1
};

struct choice {
    const char *name, *summary;
    bool is_on;
};

struct overlay {
    char *title, *heading;
    GString *text; // to read, or typed so far
    VEC(struct choice) choices;
    overlay_chosen *chosen;
    overlay_entered *entered;
    void *context;
    size_t position, top, count;
    int page;
};

void overlay_close(struct app *app) {
    struct overlay *overlay = g_steal_pointer(&app->overlay);
    if (!overlay)
        return;
    g_free(overlay->title);
    g_free(overlay->heading);
    g_string_free(overlay->text, true);
    VEC_FREE(&overlay->choices);
    g_free(overlay);
}

static struct overlay *open_overlay(struct app *app, const char *title, const char *text) {
    struct overlay *overlay = g_new(struct overlay, 1);
    *overlay = (struct overlay){.title = g_strdup(title), .text = g_string_new(text)};
    overlay_close(app);
    return app->overlay = overlay;
}

void overlay_pager(struct app *app, const char *title, const char *text) {
    open_overlay(app, title, text);
}

struct overlay *overlay_picker(struct app *app, const char *title, overlay_chosen *chosen,
                               void *context) {
    struct overlay *picker = open_overlay(app, title, "");
    picker->chosen = chosen;
    picker->context = context;
    return picker;
}

void picker_set_heading(struct overlay *picker, const char *text) {
    picker->heading = g_strconcat(text, "\n ", NULL);
}

void picker_add(struct overlay *picker, const char *name, const char *summary, bool is_on) {
    if (is_on && (picker->count == 0 || !picker->choices.items[picker->position].is_on))
        picker->position = picker->count;
    VEC_PUSH(&picker->choices, (struct choice){.name = name, .summary = summary, .is_on = is_on});
    picker->count++;
}

void overlay_prompt(struct app *app, const char *label, overlay_entered *entered) {
    open_overlay(app, label, "")->entered = entered;
}

static void draw_pager(struct overlay *pager, struct rect area) {
    g_autoptr(GPtrArray) rows = wrap_text(pager->text->str, MIN(area.width - 4, WIDEST_PAGER));
    int width = text_width(pager->title) + 2;
    for (unsigned i = 0; i < rows->len; i++)
        width = MAX(width, text_width(rows->pdata[i]) + 3);
    bool scrolls = (int)rows->len > area.height - 2;
    g_autofree char *title = g_strconcat(pager->title, scrolls ? " (j and k scroll)" : "", NULL);
    struct rect box = draw_box(area, width, (int)rows->len, title);
    pager->page = box.height;
    pager->count = rows->len + 1 - MIN(rows->len, (unsigned)box.height);
    pager->position = MIN(pager->position, pager->count - 1);
    for (int row = 0; row < box.height && pager->position + (size_t)row < rows->len; row++) {
        char *text = rows->pdata[pager->position + (size_t)row];
        char *tab = strchr(text, '\t');
        struct pen pen = pen_at(box, row, ROLE_TEXT);
        if (tab) {
            *tab = '\0';
            pen_printf(&pen, ROLE_ACCENT, "%s ", text);
        }
        pen_write(&pen, ROLE_TEXT, tab ? tab + 1 : text);
    }
}

static void draw_picker(struct app *app, struct overlay *picker, struct rect area) {
    int names = 0;
    int summaries = 0;
    VEC_EACH(choice, &picker->choices) {
        names = MAX(names, text_width(choice->name));
        summaries = MAX(summaries, text_width(choice->summary));
    }
    int width = MAX(names + summaries + 4, text_width(picker->title) + 2);
    g_autoptr(GPtrArray) heading =
        picker->heading ? wrap_text(picker->heading, MIN(area.width - 4, WIDEST_PAGER))
                        : strings_new();
    for (unsigned i = 0; i < heading->len; i++)
        width = MAX(width, text_width(heading->pdata[i]));
    struct rect box = draw_box(area, width, (int)(heading->len + picker->count), picker->title);
    if (picker->heading)
        draw_paragraph(&box, ROLE_STRONG, picker->heading);
    picker->page = box.height;
    picker->top = scroll_to(picker->top, picker->position, picker->count, box.height);
    for (int row = 0; row < box.height && picker->top + (size_t)row < picker->count; row++) {
        size_t index = picker->top + (size_t)row;
        const struct choice *choice = &picker->choices.items[index];
        struct pen pen = pen_at(box, row, index == picker->position ? ROLE_SELECTED : ROLE_TEXT);
        pen_printf(&pen, ROLE_ACCENT, "%s ", choice->is_on ? glyph(GLYPH_DOT) : " ");
        pen_printf(&pen, ROLE_TEXT, "%-*s  ", names, choice->name);
        pen_write(&pen, ROLE_DIM, choice->summary);
        app_add_zone(app, (struct rect){box.x, box.y + row, box.width, 1}, ACTION_POINT,
                     PANE_OVERLAY, (long)index);
    }
}

void overlay_draw(struct app *app, struct rect area, struct rect bottom_row) {
    struct overlay *overlay = app->overlay;
    app->zones.count = 0;
    app_add_zone(app, area, ACTION_CANCEL, PANE_OVERLAY, 0);
    struct pen pen = pen_at(bottom_row, 0, overlay->entered ? ROLE_TEXT : ROLE_BAR);
    if (overlay->entered) {
        pen_write(&pen, ROLE_ACCENT, overlay->title);
        g_autofree char *typed = g_strconcat(overlay->text->str, "_", NULL);
        pen_write_tail(&pen, ROLE_TEXT, typed);
    } else if (overlay->chosen) {
        pen_printf(&pen, ROLE_TEXT, " Enter choose   Esc close   or type a name: %s",
                   overlay->text->str);
        draw_picker(app, overlay, area);
    } else {
        pen_write(&pen, ROLE_TEXT, " q close");
        draw_pager(overlay, area);
    }
}

static void edit_text(GString *text, const struct keystroke *key) {
    if (key->character && text->len < LONGEST_INPUT)
        g_string_append_unichar(text, key->character);
    else if (strcmp(key->name, "Backspace") == 0 && text->len > 0)
        g_string_truncate(text, (size_t)(g_utf8_prev_char(text->str + text->len) - text->str));
    else if (strcmp(key->name, "Ctrl-U") == 0)
        g_string_truncate(text, 0);
}

static void handle_prompt(struct app *app, const struct keystroke *key, const struct event *event) {
    struct overlay *prompt = app->overlay;
    if (strcmp(key->name, "Enter") == 0) {
        overlay_entered *entered = prompt->entered;
        g_autofree char *text = g_strdup(prompt->text->str);
        overlay_close(app);
        entered(app, text);
    } else if (event->action == ACTION_CANCEL ||
               (strcmp(key->name, "Backspace") == 0 && prompt->text->len == 0)) {
        overlay_close(app);
    } else {
        edit_text(prompt->text, key);
    }
}

// j and k move, unless they go on with a name that is being typed.
static bool type_name(struct overlay *picker, const struct keystroke *key) {
    if (!key->character || (picker->text->len == 0 && text_is_one_of(key->name, "j k q")))
        return false;
    size_t before = picker->text->len;
    edit_text(picker->text, key);
    for (size_t i = 0; i < picker->count; i++)
        if (text_after(picker->choices.items[i].name, picker->text->str)) {
            picker->position = i;
            return true;
        }
    g_string_truncate(picker->text, before);
    return false;
}

static void handle_picker(struct app *app, const struct keystroke *key, const struct event *event) {
    struct overlay *picker = app->overlay;
    if (type_name(picker, key))
        return;
    g_string_truncate(picker->text, 0);
    event_moves(event, &picker->position, picker->count, picker->page);
    struct overlay chosen = *picker;
    bool has_chosen = event->action == ACTION_OPEN || event->action == ACTION_POINT;
    if (has_chosen || event->action == ACTION_CANCEL || event->action == ACTION_BACK)
        overlay_close(app);
    if (has_chosen)
        chosen.chosen(app, chosen.position, chosen.context);
}

static void handle_pager(struct app *app, const struct event *event) {
    struct overlay *pager = app->overlay;
    if (!event_moves(event, &pager->position, pager->count, pager->page) &&
        event->action != ACTION_NONE)
        overlay_close(app);
}

void overlay_handle(struct app *app, const struct keystroke *key, const struct event *event) {
    if (app->overlay->entered)
        handle_prompt(app, key, event);
    else if (event->action == ACTION_QUIT)
        app->quitting = true;
    else if (app->overlay->chosen)
        handle_picker(app, key, event);
    else
        handle_pager(app, event);
}
