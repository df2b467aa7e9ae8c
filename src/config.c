#include "src/config.h"

#include "base/stream.h"
#include "base/text.h"
#include "base/words.h"
#include "ui/keys.h"

enum {
    MAX_CONFIG_SIZE = 1 << 20
};

static const char SETTABLE[] = "theme ascii no-mouse by augment level with-tests";

struct config {
    const char *path, *text;
    GKeyFile *file;
};

// GKeyFile does not say on which line a key stands.
static bool blame(const struct config *config, const char *start, const char *problem,
                  GError **error) {
    g_auto(GStrv) lines = g_strsplit(config->text, "\n", -1);
    unsigned line = 0;
    while (lines[line] && lines[line + 1] &&
           !(g_str_has_prefix(text_skip_space(lines[line]), start) &&
             strchr(" \t=]", text_skip_space(lines[line])[strlen(start)])))
        line++;
    return fail(error, "%s:%u: %s", config->path, line + 1, problem);
}

static bool apply_default(const struct config *config, const char *name, const char *value,
                          struct options *options, const char *accepted, GError **error) {
    g_autofree char *option = g_strdelimit(g_ascii_strdown(name, -1), "_", '-');
    g_autoptr(GError) cause = NULL;
    struct options alone = {0};
    bool is_valid = (text_is_one_of(option, SETTABLE) ||
                     fail(&cause, "\"%s\" cannot be set here. These can: %s.", name, SETTABLE)) &&
                    options_set(&alone, option, value, &cause) &&
                    options_method(&alone, &(struct method){0}, &cause) &&
                    options_level(&alone, &(enum level){0}, &cause);
    options_clear(&alone);
    if (!is_valid)
        return blame(config, name, cause->message, error);
    // Only the commands that open an analysis mean the same by these names.
    bool applies = text_is_one_of("with-tests", accepted) && text_is_one_of(option, accepted) &&
                   !(strcmp(option, "theme") == 0 && g_getenv("HOTLINE_THEME")) &&
                   !(strcmp(option, "augment") == 0 && options->by && strchr(options->by, '+'));
    return !applies || options_set(options, option, value, error);
}

static bool apply_key(const struct config *config, const char *key, const char *meaning,
                      struct options *options, GError **error) {
    g_autofree char *pressed = key_spelling(key);
    g_autofree char *meant =
        g_ascii_strcasecmp(meaning, "none") == 0 ? g_strdup("") : key_spelling(meaning);
    if (!pressed || !meant)
        return blame(config, key,
                     "write a key as one character or as ? lists it, such as \"Ctrl-N = n\" or \"x "
                     "= none\".",
                     error);
    environment_set(&options->keys, pressed, "%s", meant);
    return true;
}

static bool apply_group(const struct config *config, const char *group, struct options *options,
                        const char *accepted, GError **error) {
    bool has_keys = g_ascii_strcasecmp(group, "keys") == 0;
    g_autofree char *heading = g_strconcat("[", group, NULL);
    if (!has_keys && g_ascii_strcasecmp(group, "defaults") != 0)
        return blame(config, heading, "the sections are [defaults] and [keys].", error);
    g_auto(GStrv) names = g_key_file_get_keys(config->file, group, NULL, NULL);
    for (char **name = names; *name; name++) {
        g_autofree char *value = g_strstrip(g_key_file_get_value(config->file, group, *name, NULL));
        if (has_keys ? !apply_key(config, *name, value, options, error)
                     : !apply_default(config, *name, value, options, accepted, error))
            return false;
    }
    return true;
}

bool config_apply(struct options *options, const char *accepted, GError **error) {
    g_autofree char *path = g_build_filename(g_get_user_config_dir(), "hotline", "config", NULL);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    g_autoptr(Stream) stream = stream_open(path, NULL, error);
    g_autoptr(GString) text = g_string_new(NULL);
    if (!stream || !stream_read_text(stream, text, MAX_CONFIG_SIZE, error))
        return false;
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(GError) cause = NULL;
    if (!g_key_file_load_from_data(file, text->str, text->len, G_KEY_FILE_NONE, &cause))
        return fail(error, "%s: %s. Write \"name = value\" below [defaults] or [keys].", path,
                    cause->message);
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group; group++)
        if (!apply_group(&(struct config){path, text->str, file}, *group, options, accepted, error))
            return false;
    return true;
}
