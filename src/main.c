#include "base/janitor.h"
#include "base/text.h"
#include "src/command.h"
#include "src/config.h"
#include "src/console.h"

#include <errno.h>
#include <locale.h>
#include <unistd.h>

enum {
    EXIT_USAGE = 2
};

const struct command *const COMMANDS[] = {&view_command,     &run_command,
                                          &rank_command,     &explain_command,
                                          &probe_command,    &commits_command,
                                          &eval_command,     &fit_command,
                                          &rnn_command,      &smv_command,
                                          &export_command,   &manual_command,
                                          &complete_command, NULL};

const struct command *command_take(char **words) {
    char **name = words + 1;
    if (name[0] && name[1] && text_is_one_of(name[0], "-C --directory"))
        name += 2;
    for (const struct command *const *command = COMMANDS + 1; *name && *command; command++)
        if (strcmp(*name, (*command)->name) == 0) {
            memmove(name, name + 1, g_strv_length(name) * sizeof *name);
            return *command;
        }
    return COMMANDS[0];
}

static bool carry_out(const struct command *command, struct options *options, GError **error) {
    uint32_t seed = 0;
    if (options->help && command->summary)
        help_print(command);
    else if (options->version)
        puts("hotline " HOTLINE_VERSION);
    else if (options->folder && chdir(options->folder) != 0)
        return fail(error, "%s: %s", options->folder, g_strerror(errno));
    else if (!config_apply(options, command->options, error) ||
             !option_number("--seed", options->seed, 0, &seed, error) ||
             !command->run(options, error))
        return false;
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fail(error, "cannot write the report: %s", g_strerror(errno));
}

int main(int count, char **words) {
    janitor_install(words);
    // Only characters follow the user's locale: numbers are always written with a point.
    setlocale(LC_CTYPE, "");
    const struct command *command = command_take(words);
    struct options options = {0};
    g_autoptr(GError) error = NULL;
    bool ok = options_parse(&options, command->options, words, &error) &&
              carry_out(command, &options, &error);
    options_clear(&options);
    if (ok)
        return EXIT_SUCCESS;
    console_say("", error->message);
    if (!error_is(error, ERROR_USAGE))
        return EXIT_FAILURE;
    fprintf(stderr, "See `hotline %s%s--help`.\n", command->name, *command->name ? " " : "");
    return EXIT_USAGE;
}
