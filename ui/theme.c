#include "ui/theme.h"

#include "base/embed.h"
#include "base/json.h"
#include "base/stream.h"
#include "base/text.h"

enum {
    MAX_THEME_SIZE = 1 << 20
};

EMBED_FILE(dark_theme, "themes/dark.json");
EMBED_FILE(light_theme, "themes/light.json");
EMBED_FILE(mono_theme, "themes/mono.json");
EMBED_FILE(basic_theme, "themes/basic.json");

static const struct {
    const char *name, *text;
} BUILT_IN[] = {
    {"dark", dark_theme}, {"light", light_theme}, {"mono", mono_theme}, {"basic", basic_theme}};

static const char *const ROLE_NAMES[ROLE_HEAT] = {
    [ROLE_TEXT] = "text",          [TOKEN_KEYWORD] = "keyword",     [TOKEN_TYPE] = "type",
    [TOKEN_STRING] = "string",     [TOKEN_CONSTANT] = "constant",   [TOKEN_COMMENT] = "comment",
    [TOKEN_FUNCTION] = "function", [TOKEN_DIRECTIVE] = "directive", [ROLE_DIM] = "dim",
    [ROLE_STRONG] = "strong",      [ROLE_ACCENT] = "accent",        [ROLE_BAR] = "bar",
    [ROLE_BORDER] = "border",      [ROLE_SELECTED] = "selected",    [ROLE_MARKED] = "marked",
    [ROLE_MATCH] = "match",        [ROLE_FAILED] = "failed",        [ROLE_PASSED] = "passed",
    [ROLE_WARNING] = "warning",    [ROLE_CHANGED] = "changed",
};

static const char *built_in_text(const char *name) {
    for (size_t i = 0; name && i < G_N_ELEMENTS(BUILT_IN); i++)
        if (g_ascii_strcasecmp(name, BUILT_IN[i].name) == 0)
            return BUILT_IN[i].text;
    return NULL;
}

static bool read_style(const cJSON *object, struct style *style) {
    *style = (struct style){.foreground = NO_COLOUR, .background = NO_COLOUR};
    if (!cJSON_IsObject(object))
        return false;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, object) {
        bool is_colour =
            cJSON_IsNumber(item) && item->valuedouble >= 0 && item->valuedouble <= UINT8_MAX;
        if (is_colour && text_is_one_of(item->string, "fg bg"))
            *(item->string[0] == 'f' ? &style->foreground : &style->background) = item->valueint;
        else if (!cJSON_IsBool(item) ||
                 !text_is_one_of(item->string, "bold underline reverse italic"))
            return false;
    }
    style->bold = cJSON_IsTrue(json_member(object, "bold"));
    style->underline = cJSON_IsTrue(json_member(object, "underline"));
    style->reverse = cJSON_IsTrue(json_member(object, "reverse"));
    style->italic = cJSON_IsTrue(json_member(object, "italic"));
    return true;
}

static bool read_heat(struct theme *theme, const cJSON *steps) {
    bool ok = cJSON_IsArray(steps) && cJSON_GetArraySize(steps) == HEAT_STEPS;
    for (int step = 0; ok && step < HEAT_STEPS; step++)
        ok = read_style(cJSON_GetArrayItem(steps, step), &theme->styles[ROLE_HEAT + step]);
    return ok;
}

static bool read_role(struct theme *theme, const cJSON *item, const char *path, GError **error) {
    static const char style_help[] =
        "A style is an object with \"fg\" and \"bg\" from 0 to 255, and \"bold\", \"italic\", "
        "\"underline\" and \"reverse\" as true or false.";
    if (strcmp(item->string, "base") == 0)
        return built_in_text(cJSON_GetStringValue(item)) ||
               fail(error, "%s: \"base\" must name a built-in theme, such as \"dark\".", path);
    if (strcmp(item->string, "heat") == 0)
        return read_heat(theme, item) ||
               fail(error, "%s: \"heat\" must list %d styles, from cold to hot. %s", path,
                    HEAT_STEPS, style_help);
    for (int role = 0; role < ROLE_HEAT; role++)
        if (strcmp(item->string, ROLE_NAMES[role]) == 0)
            return read_style(item, &theme->styles[role]) ||
                   fail(error, "%s: \"%s\" is not a style. %s", path, item->string, style_help);
    return fail(error, "%s: there is no role \"%s\". docs/themes.md lists them.", path,
                item->string);
}

static bool parse_theme(struct theme *theme, const char *text, const char *path, GError **error) {
    const char *stop = text;
    g_autoptr(cJSON) roles = cJSON_ParseWithOpts(text, &stop, true);
    if (!cJSON_IsObject(roles)) {
        size_t line = 1;
        for (const char *at = text; at < stop; at++)
            line += *at == '\n';
        return fail(error, "%s:%zu: is not a JSON object. Compare it with a built-in theme.", path,
                    line);
    }
    const char *base = built_in_text(json_text(roles, "base"));
    if (base && !parse_theme(theme, base, path, error))
        return false;
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, roles)
        if (!read_role(theme, item, path, error))
            return false;
    return true;
}

static bool load_file(struct theme *theme, const char *path, GError **error) {
    g_autoptr(Stream) stream = stream_open(path, NULL, error);
    g_autoptr(GString) text = g_string_new(NULL);
    return stream && stream_read_all(stream, text, MAX_THEME_SIZE, error) &&
           parse_theme(theme, text->str, path, error);
}

bool theme_load(struct theme *theme, const char *name, GError **error) {
    for (int role = 0; role < ROLE_COUNT; role++)
        theme->styles[role] = (struct style){.foreground = NO_COLOUR, .background = NO_COLOUR};
    if (strchr(name, '/') || g_str_has_suffix(name, ".json"))
        return load_file(theme, name, error);
    g_autofree char *own =
        g_strdup_printf("%s/hotline/themes/%s.json", g_get_user_config_dir(), name);
    if (g_file_test(own, G_FILE_TEST_EXISTS))
        return load_file(theme, own, error);
    if (built_in_text(name))
        return parse_theme(theme, built_in_text(name), name, error);
    return fail_as(error, ERROR_USAGE,
                   "there is no theme \"%s\". Choose dark, light, mono or basic, or write %s.",
                   name, own);
}

const char *theme_default_name(int colours) {
    const char *no_colour = g_getenv("NO_COLOR");
    const char *chosen = g_getenv("HOTLINE_THEME");
    const char *palette = g_getenv("COLORFGBG");
    if ((no_colour && *no_colour) || colours < 8)
        return "mono";
    if (chosen && *chosen)
        return chosen;
    if (colours != 256)
        return "basic";
    return palette && (g_str_has_suffix(palette, ";15") || g_str_has_suffix(palette, ";7"))
               ? "light"
               : "dark";
}
