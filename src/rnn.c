#include "src/rnn.h"

#include "base/files.h"
#include "base/text.h"
#include "repo/repo.h"
#include "spectrum/store.h"
#include "src/command.h"
#include "src/console.h"

enum {
    USUAL_UNITS = 512,
    MOST_UNITS = 4096,
    MOST_LAYERS = 16,
    WORD_EPOCHS = 3,
    CHARACTER_EPOCHS = 12,
    TEST_SHARE = 5, // one sample in so many
};

static const char *const ACTIONS[] = {"train", "extract", "select", "report", NULL};
static const char *const TOKEN_KINDS[] = {"words", "characters", NULL};

static char *own_path(const struct rnn_work *work, const char *given, const char *name) {
    return given ? g_strdup(given) : g_build_filename(work->folder, name, NULL);
}

static bool read_samples(struct rnn_work *work, bool by_character, GError **error) {
    size_t kind = by_character;
    if (work->options->tokens &&
        !option_choose("--tokens", work->options->tokens, TOKEN_KINDS, &kind, error))
        return false;
    work->extraction.samples.by_character = kind;
    g_autofree char *own = own_path(work, NULL, "samples.csv");
    return samples_read(
        &work->extraction.samples,
        work->options->arguments[1] ? work->options->arguments + 1 : (char *[]){own, NULL}, error);
}

static bool read_training(struct rnn_work *work, GError **error) {
    const struct options *options = work->options;
    struct training *training = &work->training;
    training->seed = work->seed;
    training->word_vectors = options->word2vec;
    training->epochs = work->extraction.samples.by_character ? CHARACTER_EPOCHS : WORD_EPOCHS;
    size_t cell = training->cell;
    bool ok = (!options->cell ||
               option_choose("--cell", options->cell, (const char *[]){"lstm", "gru", "rnn", NULL},
                             &cell, error)) &&
              option_number("--units", options->units, 1, &training->units, error) &&
              option_number("--layers", options->layers, 1, &training->layers, error) &&
              option_number("--epochs", options->epochs, 1, &training->epochs, error);
    training->cell = (enum cell)cell;
    return ok && ((training->units <= MOST_UNITS && training->layers <= MOST_LAYERS) ||
                  fail_as(error, ERROR_USAGE, "a network has at most %d units and %d layers",
                          MOST_UNITS, MOST_LAYERS));
}

static struct state_source source_of(const struct rnn_work *work) {
    return (struct state_source){&work->classifier, work->options->traces};
}

static bool extract_and_save(struct rnn_work *work, struct progress *progress, GError **error) {
    g_autofree char *path = own_path(work, NULL, path_base(RNN_EXTRACTION));
    return extraction_run(&work->extraction, source_of(work), work->clusters, work->seed, progress,
                          error) &&
           extraction_write(&work->extraction, path, error);
}

static index_vec split_samples(Samples *samples, uint32_t seed) {
    index_vec training = {0};
    VEC_EACH(sample, &samples->all)
        if (sample->is_for_training && sample->label != NONE)
            VEC_PUSH(&training, (uint32_t)(sample - samples->all.items));
    if (training.count > 0)
        return training;
    VEC_EACH(sample, &samples->all)
        if (sample->label != NONE)
            VEC_PUSH(&training, (uint32_t)(sample - samples->all.items));
    random_shuffle(&(struct random){seed}, training.items, training.count);
    training.count -= training.count / TEST_SHARE;
    VEC_EACH(number, &training)
        samples->all.items[*number].is_for_training = true;
    return training;
}

static void *train(void *context, struct progress *progress, GError **error) {
    struct rnn_work *work = context;
    Samples *samples = &work->extraction.samples;
    if (work->options->parentheses)
        samples_of_parentheses(samples, work->seed);
    else if (!(work->options->arguments[1]
                   ? read_samples(work, false, error)
                   : fail_as(error, ERROR_USAGE, "train needs labelled text, or --parentheses")))
        return NULL;
    g_auto(index_vec) listed = split_samples(samples, work->seed);
    g_autofree char *weights = own_path(work, NULL, "model.safetensors");
    g_autofree char *vocabulary = own_path(work, NULL, "vocabulary.txt");
    g_autofree char *table = own_path(work, NULL, "samples.csv");
    bool ok =
        (samples->classes > 1 ||
         fail(error, "%s: needs samples of two classes or more.", work->options->arguments[1])) &&
        read_training(work, error) &&
        classifier_train(&work->classifier, &work->training, samples, &listed, progress, error) &&
        classifier_save(&work->classifier, weights, vocabulary, error) &&
        samples_write(samples, table, error) && extract_and_save(work, progress, error);
    return ok ? work : NULL;
}

static bool open_source(struct rnn_work *work, GError **error) {
    const struct options *options = work->options;
    g_autofree char *weights = own_path(work, options->model, "model.safetensors");
    g_autofree char *vocabulary = own_path(work, options->vocabulary, "vocabulary.txt");
    if (options->traces)
        return true;
    if (options->model ? !options->vocabulary || !options->arguments[1]
                       : !g_file_test(weights, G_FILE_TEST_EXISTS))
        return fail_as(error, ERROR_USAGE,
                       "name labelled text with --model and --vocab, or --traces; or start with "
                       "`hotline rnn train`");
    return classifier_load(&work->classifier, weights, vocabulary, options->relu, error) &&
           read_samples(work, work->classifier.by_character, error);
}

static void *extract(void *work, struct progress *progress, GError **error) {
    return open_source(work, error) && extract_and_save(work, progress, error) ? work : NULL;
}

static void *select_samples(void *context, struct progress *progress, GError **error) {
    struct rnn_work *work = context;
    const struct options *options = work->options;
    size_t selector = 0;
    char *rest = NULL;
    double theta = options->theta ? g_ascii_strtod(options->theta, &rest) : 0;
    if (!(theta > 0 && theta <= 100) || *rest) {
        fail_as(error, ERROR_USAGE, "select needs --theta, a percentage above 0 and up to 100");
        return NULL;
    }
    g_autofree char *path = own_path(work, NULL, path_base(RNN_EXTRACTION));
    bool is_new = options->traces || options->model || options->arguments[1] || options->clusters ||
                  options->alpha || !is_extraction_file(path);
    if (!option_choose("--by", options->by, SELECTOR_NAMES, &selector, error) ||
        !(is_new ? extract(work, progress, error) != NULL
                 : extraction_read(&work->extraction, path, error)))
        return NULL;
    if (selector == SELECT_CONFIDENCE && work->extraction.samples.all.items[0].confidence == 0) {
        fail(error,
             "the traces have no \"probabilities\", so there is no confidence to select by.");
        return NULL;
    }
    g_auto(index_vec) all = {0};
    while (all.count < work->extraction.samples.all.count)
        VEC_PUSH(&all, (uint32_t)all.count);
    work->scores = score_samples(&work->extraction, (enum selector)selector);
    work->selected = choose_highest(work->scores, &all, theta);
    return work;
}

static void *experiment(void *context, struct progress *progress, GError **error) {
    struct rnn_work *work = context;
    if (!open_source(work, error) || !extraction_run(&work->extraction, source_of(work),
                                                     work->clusters, work->seed, progress, error))
        return NULL;
    bool retrains = !work->options->traces && !work->options->no_retraining &&
                    work->extraction.learned.count < work->extraction.samples.all.count;
    if (retrains)
        work->training = (struct training){work->classifier.layers.items[0].cell,
                                           (uint32_t)work->classifier.head.weights->columns,
                                           .layers = (uint32_t)work->classifier.layers.count};
    return read_training(work, error) &&
                   experiments_run(&work->experiments, &work->extraction, source_of(work),
                                   retrains ? &work->training : NULL, work->seed, progress, error)
               ? work
               : NULL;
}

static bool run_rnn(const struct options *options, GError **error) {
    static job_work *const works[] = {train, extract, select_samples, experiment};
    static void (*const writers[])(const struct rnn_work *, bool) = {
        rnn_write_diagnosis, rnn_write_diagnosis, rnn_write_selection, rnn_write_experiments};
    g_autofree char *root = repo_find_root(".");
    g_autofree char *folder = options->out ? g_strdup(options->out) : store_path(root, RNN_FOLDER);
    struct rnn_work work = {options, folder, options_for_analysis(options).seed,
                            .extraction.alpha = USUAL_ALPHA,
                            .training = {.units = USUAL_UNITS, .layers = 1}};
    size_t action = 0;
    size_t as_json = 0;
    bool ok = option_choose("rnn", options->arguments ? options->arguments[0] : "", ACTIONS,
                            &action, error) &&
              option_choose("--format", options->format, (const char *[]){"text", "json", NULL},
                            &as_json, error) &&
              option_number("--clusters", options->clusters, 1, &work.clusters, error) &&
              option_seconds("--alpha", options->alpha, &work.extraction.alpha, error) &&
              (work.clusters <= MOST_CLUSTERS ||
               fail_as(error, ERROR_USAGE, "--clusters takes at most %d", MOST_CLUSTERS)) &&
              (options->out ? folder_create(folder, error)
                            : store_create_folder(root, RNN_FOLDER, error)) &&
              console_follow(works[action], &work, error);
    if (ok)
        writers[action](&work, as_json);
    classifier_clear(&work.classifier);
    extraction_clear(&work.extraction);
    VEC_FREE(&work.selected);
    g_free(work.scores);
    return ok;
}

const struct command rnn_command = {
    .name = "rnn",
    .usage = "train|extract|select|report [TEXT...] [--model FILE --vocab FILE | --traces FILE]",
    .summary = "Find where a recurrent network goes astray, and which samples to look at.",
    .options = "model vocab traces relu tokens clusters alpha theta by parentheses cell units "
               "layers epochs word2vec no-retraining out format",
    .actions = ACTIONS,
    .run = run_rnn,
};
