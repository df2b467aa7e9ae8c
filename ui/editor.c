#include "ui/editor.h"

#include "base/files.h"
#include "base/text.h"
#include "ui/terminal.h"

static const char *editor_command(void) {
    const char *choices[] = {g_getenv("VISUAL"), g_getenv("EDITOR")};
    for (size_t i = 0; i < G_N_ELEMENTS(choices); i++)
        if (choices[i] && *choices[i])
            return choices[i];
    return "vi";
}

// As with git, the shell reads the user's command, but the path is an argument that it never sees.
// The path is absolute, so no editor takes it for an option.
static GStrv editor_arguments(const char *path, uint32_t line) {
    const char *command = editor_command();
    g_auto(GStrv) words = NULL;
    const char *program =
        g_shell_parse_argv(command, NULL, &words, NULL) ? path_base(words[0]) : "";
    bool is_code = text_is_one_of(program, "code code-insiders codium cursor");
    g_autofree char *script = g_strconcat(command, is_code ? " --goto" : "", " \"$@\"", NULL);
    g_autofree char *joined = g_strdup_printf("%s:%u", path, line);
    g_autofree char *jump = g_strdup_printf("+%u", line);
    if (is_code || text_is_one_of(program, "subl zed hx helix"))
        return g_strdupv((char *[]){"sh", "-c", script, "sh", joined, NULL});
    return g_strdupv((char *[]){"sh", "-c", script, "sh", jump, (char *)path, NULL});
}

void editor_open(struct app *app) {
    if (app->file == NONE || !analysis_source(app->analysis, app->file)) {
        app_say(app, "There is no source to edit.");
        return;
    }
    g_autofree char *path = g_build_filename(analysis_root(app->analysis),
                                             spectrum_path(app_spectrum(app), app->file), NULL);
    g_auto(GStrv) arguments =
        editor_arguments(path, analysis_working_line(app->analysis, app->file, app->line_number));
    g_autoptr(GError) error = NULL;
    if (!terminal_run(arguments, NULL, NULL, &error)) {
        g_prefix_error(&error,
                       "The editor \"%s\" failed; set $EDITOR to another: ", editor_command());
        app_complain(app, error);
    }
}
