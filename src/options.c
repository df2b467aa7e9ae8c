#include "src/options.h"

#include "base/text.h"

#include <stddef.h>

#define AT(field) offsetof(struct options, field)

static const char COMMON[] = "directory seed since rev help version";

static const struct option OPTIONS[] = {
    {"jobs", 'j', OPTION_TEXT, AT(jobs), "N",
     "run N tests at a time; the project's number by default"},
    {"build", 0, OPTION_TEXT, AT(build), "COMMAND", "the shell command that builds the tests"},
    {"each", 0, OPTION_TEXT, AT(each), "FILE", "run each line of FILE as a test"},
    {"timeout", 0, OPTION_TEXT, AT(timeout), "S", "end a test after S seconds"},
    {"shard", 0, OPTION_TEXT, AT(shard), "I/N", "run only the Ith of N parts of the suite"},
    {"failed", 0, OPTION_FLAG, AT(failed), NULL, "run only the tests that failed last time"},
    {"anew", 0, OPTION_FLAG, AT(anew), NULL, "neither repeat the last command nor resume it"},
    {"start", 0, OPTION_TEXT, AT(patterns[CASE_START]), "REGEX",
     "the line with which a harness starts a case"},
    {"pass", 0, OPTION_TEXT, AT(patterns[CASE_PASS]), "REGEX",
     "its line for a pass; a group holds the name"},
    {"fail", 0, OPTION_TEXT, AT(patterns[CASE_FAIL]), "REGEX", "its line for a failure"},
    {"skip", 0, OPTION_TEXT, AT(patterns[CASE_SKIP]), "REGEX", "its line for a skipped case"},
    {"by", 0, OPTION_TEXT, AT(by), "RANKER",
     "how to score lines, samples or traces; eval takes a list"},
    {"augment", 0, OPTION_TEXT, AT(augment), "HOW",
     "balance the tests: none, gan, resample, undersample or random"},
    {"level", 0, OPTION_TEXT, AT(level), "LEVEL", "rank by line (the default), function or file"},
    {"top", 0, OPTION_TEXT, AT(top), "N", "list the first N; 20 by default, and 0 for all"},
    {"format", 0, OPTION_TEXT, AT(format), "FORMAT", "how to write the report; text by default"},
    {"include", 0, OPTION_LIST, AT(include), "GLOB", "rank only these paths; may be repeated"},
    {"exclude", 0, OPTION_LIST, AT(exclude), "GLOB", "leave these paths out; may be repeated"},
    {"save", 0, OPTION_FLAG, AT(save), NULL, "keep --include and --exclude for this project"},
    {"with-tests", 0, OPTION_FLAG, AT(with_tests), NULL, "rank test code too"},
    {"sources", 0, OPTION_TEXT, AT(sources), "DIR", "a folder with each bug's checkout, by name"},
    {"failing", 0, OPTION_TEXT, AT(failing), "N",
     "measure only the bugs with N or more failing tests"},
    {"subgraphs", 0, OPTION_FLAG, AT(subgraphs), NULL, "measure the explanations too"},
    {"at", 0, OPTION_TEXT, AT(at), "FILE:LINE", "explain this line, not the whole failure"},
    {"test", 0, OPTION_TEXT, AT(test), "NAME", "explain this failing test alone"},
    {"size", 0, OPTION_TEXT, AT(size), "N",
     "so many lines; 12 by default, and 0 for the whole graph"},
    {"fault", 0, OPTION_TEXT, AT(fault), "N", "rank only the Nth of the likely separate faults"},
    {"budget", 0, OPTION_TEXT, AT(budget), "S", "seconds: 30 for probes, 1 for each specification"},
    {"unconfined", 0, OPTION_FLAG, AT(unconfined), NULL, "run the changed code outside a sandbox"},
    {"carry-out", 0, OPTION_TEXT, AT(carry_out), "DIR",
     NULL}, // how probes start their confined side
    {"ablate", 0, OPTION_FLAG, AT(ablate), NULL, "measure it without each kind of evidence too"},
    {"model", 0, OPTION_TEXT, AT(model), "FILE",
     "an RNN in safetensors, or the folder of `smv train`"},
    {"vocab", 0, OPTION_TEXT, AT(vocabulary), "FILE", "its tokens, a line each or in JSON"},
    {"relu", 0, OPTION_FLAG, AT(relu), NULL, "the plain RNN has ReLU, not tanh"},
    {"traces", 0, OPTION_TEXT, AT(traces), "FILE",
     "hidden states from any framework, as JSON Lines"},
    {"tokens", 0, OPTION_TEXT, AT(tokens), "KIND",
     "split text into words (the default) or characters"},
    {"clusters", 0, OPTION_TEXT, AT(clusters), "K",
     "of hidden states; chosen by fidelity by default"},
    {"alpha", 0, OPTION_TEXT, AT(alpha), "A", "how readily states merge; 64 by default"},
    {"theta", 0, OPTION_TEXT, AT(theta), "PERCENT", "how many of the samples to select"},
    {"parentheses", 0, OPTION_FLAG, AT(parentheses), NULL,
     "train on generated strings of brackets"},
    {"cell", 0, OPTION_TEXT, AT(cell), "KIND", "lstm (the default), gru or rnn"},
    {"units", 0, OPTION_TEXT, AT(units), "N", "in each layer; 512 by default"},
    {"layers", 0, OPTION_TEXT, AT(layers), "N", "1 by default"},
    {"epochs", 0, OPTION_TEXT, AT(epochs), "N", "3 for words and 12 for characters by default"},
    {"word2vec", 0, OPTION_TEXT, AT(word2vec), "FILE", "start from these word vectors"},
    {"no-retraining", 0, OPTION_FLAG, AT(no_retraining), NULL,
     "leave out the experiment that trains six times"},
    {"weights", 0, OPTION_TEXT, AT(weights), "DIR", "the pretrained BERT to start from"},
    {"steps", 0, OPTION_TEXT, AT(steps), "N", "of training; 4000 by default"},
    {"synchronous", 0, OPTION_FLAG, AT(synchronous), NULL,
     "teach traces for the rows that are predicted false"},
    {"generated", 0, OPTION_TEXT, AT(generated), "N", "random models to add; 1000 by default"},
    {"mutants", 0, OPTION_TEXT, AT(mutants), "N", "of each design, at most; 12 by default"},
    {"omissions", 0, OPTION_FLAG, AT(omissions), NULL, "seed faults that leave out an operand"},
    {"held-out", 0, OPTION_TEXT, AT(held_out), "PERCENT", "of the families; 20 by default"},
    {"apart", 0, OPTION_TEXT, AT(apart), "GLOB", "report these families apart"},
    {"to", 0, OPTION_TEXT, AT(to), "FORMAT", "the format to write"},
    {"out", 0, OPTION_TEXT, AT(out), "PATH", "where to write"},
    {"theme", 0, OPTION_TEXT, AT(theme), "NAME", "dark, light, mono, or a theme of your own"},
    {"ascii", 0, OPTION_FLAG, AT(ascii), NULL, "draw with ASCII characters only"},
    {"no-mouse", 0, OPTION_FLAG, AT(no_mouse), NULL, "leave the mouse to the terminal"},
    {"directory", 'C', OPTION_TEXT, AT(folder), "DIR", "work as if started in DIR"},
    {"rev", 0, OPTION_TEXT, AT(revision), "REV", "the revision that the coverage describes"},
    {"since", 0, OPTION_TEXT, AT(since), "REV", "the last good revision"},
    {"seed", 0, OPTION_TEXT, AT(seed), "N", "the same seed gives the same output"},
    {"help", 'h', OPTION_FLAG, AT(help), NULL, "show this help"},
    {"version", 0, OPTION_FLAG, AT(version), NULL, "show the version"},
};
static const struct option *const OPTIONS_END = OPTIONS + G_N_ELEMENTS(OPTIONS);

static bool is_accepted(const struct option *option, const char *accepted) {
    return text_is_one_of(option->name, accepted) || text_is_one_of(option->name, COMMON);
}

static void *field_of(struct options *options, const struct option *option) {
    return (char *)options + option->offset;
}

bool options_parse(struct options *options, const char *accepted, char **words, GError **error) {
    // The file name kinds pass bytes through, whatever the locale.
    static const GOptionArg kinds[] = {G_OPTION_ARG_NONE, G_OPTION_ARG_FILENAME,
                                       G_OPTION_ARG_FILENAME_ARRAY};
    GOptionEntry entries[G_N_ELEMENTS(OPTIONS) + 2] = {{.long_name = G_OPTION_REMAINING,
                                                        .arg = kinds[OPTION_LIST],
                                                        .arg_data = &options->arguments}};
    size_t count = 1;
    for (const struct option *option = OPTIONS; option < OPTIONS_END; option++)
        if (is_accepted(option, accepted))
            entries[count++] = (GOptionEntry){.long_name = option->name,
                                              .short_name = option->letter,
                                              .arg = kinds[option->kind],
                                              .arg_data = field_of(options, option)};
    g_autoptr(GOptionContext) parser = g_option_context_new(NULL);
    g_option_context_set_help_enabled(parser, false);
    g_option_context_add_main_entries(parser, entries, NULL);
    g_auto(GStrv) copy = g_strdupv(words);
    g_autoptr(GError) cause = NULL;
    return g_option_context_parse_strv(parser, &copy, &cause) ||
           fail_as(error, ERROR_USAGE, "%s", cause->message);
}

void options_clear(struct options *options) {
    for (const struct option *option = OPTIONS; option < OPTIONS_END; option++) {
        if (option->kind == OPTION_TEXT)
            g_free(*(char **)field_of(options, option));
        else if (option->kind == OPTION_LIST)
            g_strfreev(*(char ***)field_of(options, option));
    }
    g_strfreev(options->arguments);
    g_strfreev(options->keys);
}

const struct option *options_next(const struct option *option, const char *accepted) {
    option = option ? option + 1 : OPTIONS;
    while (option < OPTIONS_END && (!is_accepted(option, accepted) || !option->help))
        option++;
    return option < OPTIONS_END ? option : NULL;
}

bool options_set(struct options *options, const char *name, const char *value, GError **error) {
    const struct option *option = OPTIONS;
    while (strcmp(option->name, name) != 0)
        option++;
    size_t choice = 0;
    if (option->kind == OPTION_TEXT && !*(char **)field_of(options, option))
        *(char **)field_of(options, option) = g_strdup(value);
    if (option->kind != OPTION_FLAG)
        return true;
    bool ok = option_choose(name, value, (const char *[]){"false", "true", "no", "yes", NULL},
                            &choice, error);
    *(gboolean *)field_of(options, option) |= choice % 2 == 1;
    return ok;
}

bool option_choose(const char *option, const char *value, const char *const *names, size_t *choice,
                   GError **error) {
    for (*choice = 0; names[*choice]; ++*choice)
        if (!value || g_ascii_strcasecmp(value, names[*choice]) == 0)
            return true;
    g_autofree char *known = g_strjoinv(", ", (char **)names);
    return fail_as(error, ERROR_USAGE, "%s takes one of %s, not \"%s\"", option, known, value);
}

bool option_number(const char *option, const char *value, uint32_t least, uint32_t *number,
                   GError **error) {
    const char *rest = value;
    return !value || (text_read_uint(&rest, number) && !*rest && *number >= least) ||
           fail_as(error, ERROR_USAGE, "%s takes a whole number from %u up, not \"%s\"", option,
                   least, value);
}

bool option_seconds(const char *option, const char *value, double *seconds, GError **error) {
    char *rest = NULL;
    return !value ||
           ((*seconds = g_ascii_strtod(value, &rest)) > 0 && *seconds < INT32_MAX && !*rest) ||
           fail_as(error, ERROR_USAGE, "%s takes a number above 0, not \"%s\"", option, value);
}

bool options_method(const struct options *options, struct method *method, GError **error) {
    return method_parse(options->by ? options->by : RANKERS[0].name, method, error) &&
           (!options->augment || (method->augmenter = augmenter_named(options->augment, error)));
}

bool options_level(const struct options *options, enum level *level, GError **error) {
    size_t choice = 0;
    bool ok = option_choose("--level", options->level, LEVEL_NAMES, &choice, error);
    *level = (enum level)choice;
    return ok;
}

struct analysis_options options_for_analysis(const struct options *options) {
    uint32_t seed = 0;
    option_number("--seed", options->seed, 0, &seed, NULL);
    return (struct analysis_options){
        .seed = seed,
        .folder = ".",
        .inputs = options->arguments,
        .revision = options->revision,
        .since = options->since,
        .include = options->include,
        .exclude = options->exclude,
        .with_test_code = options->with_tests,
        .save_paths = options->save,
    };
}
