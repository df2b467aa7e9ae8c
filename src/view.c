#include "src/command.h"
#include "ui/ui.h"

#include <unistd.h>

static bool run_view(const struct options *options, GError **error) {
    if (!isatty(STDOUT_FILENO) || options->format || options->top || !ui_has_terminal())
        return rank_command.run(options, error);
    struct ui_options ui = {
        .analysis = options_for_analysis(options),
        .theme = options->theme,
        .ascii = options->ascii,
        .mouse = !options->no_mouse,
    };
    return options_method(options, &ui.method, error) && options_level(options, &ui.level, error) &&
           ui_run(&ui, error);
}

const struct command view_command = {
    .name = "",
    .usage = "[INPUT...]",
    .summary =
        "Show which lines most likely cause the failing tests, as a heatmap over the source.\n"
        "When the output is not a terminal, print the `rank` report instead.",
    .options = INPUT_OPTIONS "by level top format theme ascii no-mouse",
    .run = run_view,
};
