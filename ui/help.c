#include "ui/help.h"

#include "ui/overlay.h"

static void add_line(const struct app *app, GString *text, const char *usual, const char *help) {
    g_autofree char *keys = app_keys_for(app, usual);
    g_string_append_printf(text, "%-18s\t%s\n", keys, help);
}

static void add_bindings(const struct app *app, GString *text, const char *view) {
    for (const struct binding *binding = BINDINGS; binding->keys; binding++)
        if (g_strcmp0(binding->view, view) == 0 && app_offers(app, binding->subjects))
            add_line(app, text, binding->keys, binding->help);
}

void help_show_keys(struct app *app) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < VIEW_COUNT; i++) {
        g_autofree char *help = g_strdup_printf("the %s view", VIEWS[i]->name);
        if (app_offers(app, VIEWS[i]->subjects))
            add_line(app, text, (char[]){VIEWS[i]->key, '\0'}, help);
    }
    add_bindings(app, text, NULL);
    add_line(app, text, "Ctrl-Z", "suspend");
    for (size_t i = 0; i < VIEW_COUNT; i++) {
        g_autoptr(GString) own = g_string_new(NULL);
        add_bindings(app, own, VIEWS[i]->name);
        if (own->len > 0 && app_offers(app, VIEWS[i]->subjects))
            g_string_append_printf(text, "\nIn the %s view:\n%s", VIEWS[i]->name, own->str);
    }
    g_string_append(text, "\nThe gutter has the line's number, + if it is not committed, its\n"
                          "score, and how many failing and passing tests run it. A ? in the\n"
                          "list marks a line that has changed since the tests ran.");
    overlay_pager(app, "Keys", text->str);
}

void help_show_warnings(struct app *app) {
    const GPtrArray *warnings = analysis_warnings(app->analysis);
    g_autofree char *left_out = analysis_describe_left_out(app->analysis);
    g_autoptr(GString) text =
        g_string_new(warnings->len == 0 ? "There are no warnings.\n\n" : NULL);
    for (unsigned i = 0; i < warnings->len; i++)
        g_string_append_printf(text, "%s\n\n", (char *)warnings->pdata[i]);
    g_string_append_printf(text, "Left out of the ranking: %s.", left_out ? left_out : "nothing");
    overlay_pager(app, "Warnings", text->str);
}
