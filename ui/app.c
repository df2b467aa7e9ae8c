#include "ui/app.h"

#include "base/text.h"

const Spectrum *app_spectrum(const struct app *app) {
    return analysis_spectrum(app->analysis);
}

const Ranking *app_ranking(const struct app *app) {
    return analysis_ranking(app->analysis, &app->method, app->level);
}

uint32_t app_cursor_line(const struct app *app) {
    if (app->file == NONE)
        return NONE;
    if (app->suspect != NONE && spectrum_line(app_spectrum(app), app->suspect)->file == app->file &&
        analysis_place(app->analysis, app->suspect).line == app->line_number)
        return app->suspect;
    return analysis_line_at(app->analysis, app->file, app->line_number);
}

uint32_t app_selected_line(const struct app *app) {
    uint32_t line = app_cursor_line(app);
    return ranking_entry_of(app_ranking(app), line) ? line : app->suspect;
}

void app_select(struct app *app, uint32_t line) {
    app->suspect = line;
    if (line == NONE)
        return;
    app->file = spectrum_line(app_spectrum(app), line)->file;
    analysis_refresh(app->analysis, app->file);
    app->line_number = analysis_place(app->analysis, line).line;
    app->jumped = true;
}

void app_select_position(struct app *app, const Ranking *ranking, size_t position) {
    app_select(app, position < ranking->count ? ranking->entries[position].element : NONE);
}

size_t app_position(const struct app *app, const Ranking *ranking) {
    const struct entry *entry = ranking_entry_of(ranking, app->suspect);
    return entry ? (size_t)(entry - ranking->entries) : 0;
}

bool app_is_at_top(const struct app *app) {
    return app_position(app, app_ranking(app)) == 0;
}

void app_follow_ranking(struct app *app, bool was_at_top) {
    const Ranking *ranking = app_ranking(app);
    if (was_at_top || !ranking_entry_of(ranking, app->suspect))
        app_select_position(app, ranking, 0);
}

bool app_offers(const struct app *app, unsigned subjects) {
    return !subjects || (app->analysis && subjects & analysis_subject(app->analysis)->kind);
}

const char *app_key_meant(const struct app *app, const char *pressed) {
    const char *meant = g_environ_getenv(app->options->keys, pressed);
    return meant ? meant : pressed;
}

char *app_keys_for(const struct app *app, const char *usual) {
    GString *keys = g_string_new(NULL);
    for (char **pair = app->options->keys; pair && *pair; pair++)
        if (text_is_one_of(strchr(*pair, '=') + 1, usual))
            g_string_append_printf(keys, "%.*s ", (int)strcspn(*pair, "="), *pair);
    g_auto(GStrv) names = g_strsplit(usual, " ", -1);
    for (char **name = names; *name; name++)
        if (!g_environ_getenv(app->options->keys, *name))
            g_string_append_printf(keys, "%s ", *name);
    return g_strchomp(g_string_free(keys, false));
}

const struct binding *app_find_binding(const struct app *app, const char *key, const char *view) {
    for (const struct binding *binding = BINDINGS; binding->keys; binding++)
        if (text_is_one_of(key, binding->keys) &&
            (!binding->view || g_strcmp0(binding->view, view) == 0) &&
            app_offers(app, binding->subjects))
            return binding;
    return NULL;
}

void app_say(struct app *app, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_free(app->message);
    app->message = g_strdup_vprintf(format, values);
    app->message_is_error = false;
    va_end(values);
}

void app_complain(struct app *app, const GError *error) {
    app_say(app, "%s", error->message);
    app->message_is_error = true;
}

void app_add_zone(struct app *app, struct rect rect, enum action action, int pane, long value) {
    VEC_PUSH(&app->zones, (struct zone){.rect = rect,
                                        .event = {.action = action, .pane = pane, .value = value}});
}

const char *app_find_match(const struct app *app, const char *text, size_t length) {
    size_t size = app->query ? strlen(app->query) : 0;
    if (size == 0 || size > length)
        return NULL;
    if (strpbrk(app->query, G_CSET_A_2_Z))
        return memmem(text, length, app->query, size);
    for (const char *at = text; at + size <= text + length; at++)
        if (g_ascii_tolower(*at) == *app->query && g_ascii_strncasecmp(at, app->query, size) == 0)
            return at;
    return NULL;
}
