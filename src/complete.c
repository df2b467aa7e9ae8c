// `hotline complete -- WORDS...` lists what the last word may become, for the scripts in
// completions/. It lists nothing where a file's name is wanted.
#include "base/text.h"
#include "base/words.h"
#include "rnn/selection.h"
#include "smv/prediction.h"
#include "src/command.h"

// Adds the "a|b|c" that the usage has after an option.
static void add_from_usage(GStrv *choices, const char *usage, const char *option) {
    g_autofree char *pattern = g_strdup_printf("--%s ([a-z|]+)", option);
    g_auto(GStrv) parts = g_regex_split_simple(pattern, usage, 0, 0);
    g_auto(GStrv) words = parts[0] && parts[1] ? g_strsplit(parts[1], "|", -1) : NULL;
    words_extend(choices, words);
}

static void add_values(GStrv *choices, const struct command *command, const char *option) {
    if (strcmp(option, "by") == 0 && (command == &rnn_command || command == &smv_command))
        words_extend(choices, (char **)(command == &rnn_command ? SELECTOR_NAMES : REFUTER_NAMES));
    else if (strcmp(option, "by") == 0)
        for (const struct ranker *ranker = RANKERS; ranker->name; ranker++)
            words_add(choices, "%s", ranker->name);
    else if (strcmp(option, "augment") == 0)
        for (const struct augmenter *augmenter = AUGMENTERS; augmenter->name; augmenter++)
            words_add(choices, "%s", augmenter->name);
    else if (strcmp(option, "level") == 0)
        words_extend(choices, (char **)LEVEL_NAMES);
    else if (strcmp(option, "theme") == 0)
        words_extend(choices, WORDS("dark", "light", "basic", "mono"));
    else
        add_from_usage(choices, command->usage, option);
    if (!*choices && strcmp(option, "format") == 0)
        add_from_usage(choices,
                       text_is_one_of("top", command->options) ? rank_command.usage
                                                               : "--format text|json",
                       option);
}

static GStrv list_choices(char **words) {
    GStrv choices = NULL;
    const struct command *command = command_take(words);
    unsigned last = g_strv_length(words) - 1;
    const char *before = last > 1 ? text_after(words[last - 1], "--") : NULL;
    const struct option *option = NULL;
    while ((option = options_next(option, command->options)) &&
           !(before && option->value && strcmp(option->name, before) == 0))
        if (*words[last] == '-')
            words_add(&choices, "--%s", option->name);
    if (option) {
        g_clear_pointer(&choices, g_strfreev);
        add_values(&choices, command, option->name);
    } else if (last == 1 && command == COMMANDS[0]) {
        for (const struct command *const *other = COMMANDS + 1; *other; other++)
            if ((*other)->summary)
                words_add(&choices, "%s", (*other)->name);
    } else if (last == 1) {
        words_extend(&choices, (char **)command->actions);
    }
    return choices;
}

static bool complete(const struct options *options, GError **error) {
    g_autoptr(GPtrArray) words = g_ptr_array_new();
    g_ptr_array_add(words, "hotline");
    for (char **word = options->arguments; word && *word; word++)
        if (word != options->arguments || strcmp(*word, "--") != 0)
            g_ptr_array_add(words, *word);
    // A word that is a whole command may still be the one to complete.
    const char *typed = words->len > 1 ? g_ptr_array_steal_index(words, words->len - 1) : "";
    g_ptr_array_add(words, *typed == '-' ? "-" : "");
    g_ptr_array_add(words, NULL);
    g_auto(GStrv) choices = list_choices((char **)words->pdata);
    for (char **choice = choices; choice && *choice; choice++)
        if (g_str_has_prefix(*choice, typed))
            puts(*choice);
    return true;
}

const struct command complete_command = {
    .name = "complete", .usage = "-- WORDS...", .options = "", .run = complete};
