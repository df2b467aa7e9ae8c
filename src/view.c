#include "src/command.h"
#include "ui/ui.h"

#include <unistd.h>

bool view_is_wanted(const struct options *options) {
    return isatty(STDOUT_FILENO) && !options->format && !options->top && ui_has_terminal();
}

bool view_open(const struct options *options, const struct collection *collection, GError **error) {
    struct ui_options ui = {
        .analysis = options_for_analysis(options),
        .collection = collection,
        .theme = options->theme,
        .keys = options->keys,
        .ascii = options->ascii,
        .mouse = !options->no_mouse,
    };
    return options_method(options, &ui.method, error) && options_level(options, &ui.level, error) &&
           ui_run(&ui, error);
}

static bool run_view(const struct options *options, GError **error) {
    return view_is_wanted(options) ? view_open(options, NULL, error)
                                   : rank_command.run(options, error);
}

const struct command view_command = {
    .name = "",
    .usage = "[INPUT...]",
    .summary =
        "Show which lines most likely cause the failing tests, as a heatmap over the source.\n"
        "When the output is not a terminal, print the `rank` report instead.",
    .options = INPUT_OPTIONS VIEW_OPTIONS,
    .run = run_view,
};
