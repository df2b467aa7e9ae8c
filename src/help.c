// Help and the manual page, from the tables of commands, options, rankers, formats and keys.
#include "base/text.h"
#include "formats/format.h"
#include "src/command.h"
#include "ui/keys.h"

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

static void print_option(const struct option *option) {
    g_autofree char *usage = g_strconcat("--", option->name, " ", option->value, NULL);
    if (option->letter)
        printf("  -%c, %-18s %s\n", option->letter, usage, option->help);
    else
        printf("      %-18s %s\n", usage, option->help);
}

void help_print(const struct command *command) {
    printf("usage: hotline %s%s%s\n\n%s\n", command->name, *command->name ? " " : "",
           command->usage, command->summary);
    if (command == COMMANDS[0]) {
        puts("\nCommands (each has its own --help):");
        for (const struct command *const *other = COMMANDS + 1; *other; other++)
            if ((*other)->summary)
                printf("  %-8s %s\n", (*other)->name, (*other)->summary);
    }
    puts("\nOptions:");
    for (const struct option *option = NULL; (option = options_next(option, command->options));)
        print_option(option);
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

static void print_roff(const char *before, const char *text) {
    g_autoptr(GString) escaped = g_string_new(text);
    g_string_replace(escaped, "\\", "\\e", 0);
    g_string_replace(escaped, "-", "\\-", 0);
    g_string_replace(escaped, "`", "\\(ga", 0);
    while (g_string_replace(escaped, "\n ", "\n", 0))
        continue;
    printf("%s\\&%s\n", before, escaped->str);
}

static void print_entry(const char *term, const char *meaning) {
    print_roff(".TP\n\\fB", term);
    print_roff("\\fR", meaning);
}

static void describe_options(const char *accepted, bool are_common) {
    for (const struct option *option = NULL; (option = options_next(option, accepted));) {
        g_autofree char *term =
            g_strconcat(option->letter ? (char[]){'-', option->letter, ',', ' ', '\0'} : "", "--",
                        option->name, option->value ? " " : "", option->value, NULL);
        if (are_common || text_is_one_of(option->name, accepted))
            print_entry(term, option->help);
    }
}

static bool print_manual(const struct options *options, GError **error) {
    puts(".TH HOTLINE 1 \"\" \"Hotline " HOTLINE_VERSION "\"\n.nh\n.ad l\n.SH NAME\n"
         "hotline \\- show which lines most likely cause failing tests\n"
         ".SH SYNOPSIS\n\\fBhotline\\fR [COMMAND] [OPTION...] [INPUT...]\n.SH COMMANDS");
    for (const struct command *const *command = COMMANDS; *command; command++) {
        g_autofree char *usage = g_strconcat((*command)->name, " ", (*command)->usage, NULL);
        if (!(*command)->summary)
            continue;
        print_roff(".SS hotline ", (*command)->name);
        print_roff("\\fBhotline\\fR ", g_strchug(usage));
        print_roff(".PP\n", (*command)->summary);
        describe_options((*command)->options, false);
    }
    puts(".SH COMMON OPTIONS");
    describe_options("", true);
    g_autofree char *formats = format_names();
    print_roff(".SH INPUTS\nAn INPUT is a file or a folder, plain or gzipped, with:\n", formats);
    puts(".SH RANKERS");
    for (const struct ranker *ranker = RANKERS; ranker->name; ranker++)
        print_entry(ranker->name, ranker->summary);
    puts(".SH KEYS");
    for (const struct binding *binding = BINDINGS; binding->keys; binding++) {
        g_autofree char *help = g_strconcat(binding->help, binding->view ? ", in the " : NULL,
                                            binding->view, " view", NULL);
        print_entry(binding->keys, help);
    }
    puts(".SH FILES");
    print_entry(
        "$XDG_CONFIG_HOME/hotline/config",
        "Options as \"name = value\" below [defaults], and keys as \"new = usual\" below [keys].");
    print_entry(".hotline/", "The project's last run, marks and networks.");
    puts(".SH EXIT STATUS\n0 when the work is done, red tests included; 1 for bad input or failed "
         "work; 2 for bad usage.\n"
         ".SH SEE ALSO\nThe whole manual is installed in share/doc/hotline.");
    return true;
}

const struct command manual_command = {
    .name = "manual-page", .usage = "", .options = "", .run = print_manual};
