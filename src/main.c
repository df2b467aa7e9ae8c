#include "base/janitor.h"
#include "base/text.h"
#include "formats/format.h"
#include "src/command.h"
#include "src/console.h"

#include <errno.h>
#include <locale.h>
#include <unistd.h>

enum {
    EXIT_USAGE = 2
};

// The first is what runs when no other is named.
static const struct command *const COMMANDS[] = {
    &view_command, &run_command, &rank_command, &explain_command, &probe_command,  &commits_command,
    &eval_command, &fit_command, &rnn_command,  &smv_command,     &export_command, NULL};

static void print_wrapped(const char *heading, const char *text) {
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    printf("\n%s\n ", heading);
    for (int column = 0, i = 0; words[i]; i++) {
        if (column + (int)strlen(words[i]) > 76)
            column = printf("\n ");
        column += printf(" %s", words[i]);
    }
    putchar('\n');
}

static void print_help(const struct command *command) {
    printf("usage: hotline %s%s%s\n\n%s\n", command->name, *command->name ? " " : "",
           command->usage, command->summary);
    if (command == COMMANDS[0]) {
        puts("\nCommands (each has its own --help):");
        for (const struct command *const *other = COMMANDS + 1; *other; other++)
            printf("  %-8s %s\n", (*other)->name, (*other)->summary);
    }
    puts("\nOptions:");
    options_print_help(stdout, command->options);
    if (text_is_one_of("level", command->options)) {
        g_autofree char *rankers = ranker_names();
        print_wrapped("Rankers:", rankers);
    }
    if (strstr(command->usage, "INPUT")) {
        g_autofree char *formats = format_names();
        print_wrapped("An INPUT is a file or a folder, plain or gzipped, with:", formats);
        puts("For a NuSMV model, name MODEL.smv, and NuSMV's output if you have it.");
    }
}

// Takes the command's name out of `words`. Only -C and its folder may stand before it.
static const struct command *take_command(char **words) {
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

static bool carry_out(const struct command *command, const struct options *options,
                      GError **error) {
    uint32_t seed = 0;
    if (options->help)
        print_help(command);
    else if (options->version)
        puts("hotline " HOTLINE_VERSION);
    else if (options->folder && chdir(options->folder) != 0)
        return fail(error, "%s: %s", options->folder, g_strerror(errno));
    else if (!option_number("--seed", options->seed, 0, &seed, error) ||
             !command->run(options, error))
        return false;
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           fail(error, "cannot write the report: %s", g_strerror(errno));
}

int main(int count, char **words) {
    janitor_install(words);
    // Only characters follow the user's locale: numbers are always written with a point.
    setlocale(LC_CTYPE, "");
    const struct command *command = take_command(words);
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
