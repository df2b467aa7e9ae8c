// `smv dataset`, `smv train` and `smv report`.
#include "base/files.h"
#include "base/text.h"
#include "spectrum/store.h"
#include "src/console.h"
#include "src/json.h"
#include "src/smv.h"
#include "src/table.h"

enum {
    USUAL_GENERATED = 1000,
    USUAL_MUTANTS = 12,
    USUAL_HELD_OUT = 20,
    USUAL_STEPS = 4000,
    MOST_MODELS = 1000 * 1000,
};

struct learning {
    const struct smv_work *work;
    Dataset *dataset;
    model_file_vec files;
    struct dataset_plan plan;
    struct fine_tuning tuning;
    struct predicting predicting;
    struct scorecard cards[2];
};

static void print_written(const char *what, const char *path) {
    g_autofree char *clean = text_clean(path);
    printf("Wrote %s to %s\n", what, clean);
}

static void *build(void *context, struct progress *progress, GError **error) {
    struct learning *learning = context;
    return dataset_build(learning->dataset, &learning->files, learning->plan,
                         learning->work->warnings, progress, error)
               ? learning
               : NULL;
}

static void write_counts(const struct smv_work *work, const Dataset *dataset, const char *path) {
    static const char *const headings[] = {"rows", "false", "counterexamples", "held_out"};
    size_t counts[ORIGIN_COUNT][G_N_ELEMENTS(headings)] = {0};
    VEC_EACH(example, &dataset->examples)
        for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
            counts[example->origin][i] += (bool[]){
                true, example->is_false, *example->counterexample != '\0', example->is_held_out}[i];
    if (work->as_json) {
        struct json json = {.out = stdout};
        json_open(&json, NULL, '{');
        json_string(&json, "path", path);
        for (int origin = 0; origin < ORIGIN_COUNT; origin++) {
            json_open(&json, ORIGIN_NAMES[origin], '{');
            for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
                json_number(&json, headings[i], (double)counts[origin][i]);
            json_close(&json, '}');
        }
        json_strings(&json, "warnings", work->warnings);
        json_close(&json, '}');
        return;
    }
    struct table table = {"lrrrr", NULL};
    table_add_headings(&table, "origin rows false counterexamples held-out");
    for (int origin = 0; origin < ORIGIN_COUNT; origin++) {
        table_add(&table, "%s", ORIGIN_NAMES[origin]);
        for (size_t i = 0; i < G_N_ELEMENTS(headings); i++)
            table_add(&table, "%zu", counts[origin][i]);
    }
    table_write(&table, stdout);
    print_written("the data set", path);
}

bool smv_dataset(struct smv_work *work, GError **error) {
    const struct options *options = work->options;
    g_auto(Dataset) dataset = {0};
    struct learning learning = {
        work, &dataset, .plan = {USUAL_GENERATED, USUAL_MUTANTS, USUAL_HELD_OUT, work->seed}};
    g_autofree char *path =
        options->out && !g_file_test(options->out, G_FILE_TEST_IS_DIR)
            ? g_strdup(options->out)
            : g_build_filename(options->out ? options->out : work->folder, SMV_DATASET, NULL);
    bool ok =
        option_number("--generated", options->generated, 0, &learning.plan.generated, error) &&
        option_number("--mutants", options->mutants, 0, &learning.plan.mutants, error) &&
        option_number("--held-out", options->held_out, 0, &learning.plan.held_out, error) &&
        ((learning.plan.held_out <= 100 && learning.plan.generated <= MOST_MODELS) ||
         fail_as(error, ERROR_USAGE, "--held-out takes at most 100, and --generated %d",
                 MOST_MODELS)) &&
        model_files_find(&learning.files, work->paths, error) &&
        (options->out || store_create_folder(work->root, SMV_FOLDER, error)) &&
        console_follow(build, &learning, error) && dataset_write(&dataset, path, error);
    if (ok)
        write_counts(work, &dataset, path);
    model_files_clear(&learning.files);
    return ok;
}

static bool read_dataset(const struct smv_work *work, Dataset *dataset, GError **error) {
    g_autofree char *own = g_build_filename(work->folder, SMV_DATASET, NULL);
    if (!work->paths[0] && !g_file_test(own, G_FILE_TEST_EXISTS))
        return fail(
            error,
            "there is no data set here. Name one, or run `hotline smv dataset MODELS` first.");
    return dataset_read(dataset, work->paths[0] ? work->paths[0] : own, error);
}

static void *train(void *context, struct progress *progress, GError **error) {
    struct learning *learning = context;
    return predictor_train(&learning->tuning, learning->dataset, progress, error) ? learning : NULL;
}

static void write_training(const struct smv_work *work, const struct fine_tuning *tuning) {
    static const char *const names[] = {"verdict", "trace"};
    if (!work->as_json) {
        if (tuning->resumed_at)
            printf("Resumed after step %u.\n", tuning->resumed_at);
        for (int head = 0; head < 2; head++)
            printf("The %s network read %zu tokens in %.0f s, and its loss is %.3f.\n", names[head],
                   tuning->tokens[head], tuning->seconds[head], tuning->losses[head]);
        print_written("both", tuning->folder);
        return;
    }
    struct json json = {.out = stdout};
    json_open(&json, NULL, '{');
    json_number(&json, "steps", tuning->steps);
    json_number(&json, "resumed_at", tuning->resumed_at);
    for (int head = 0; head < 2; head++) {
        json_open(&json, names[head], '{');
        json_number(&json, "loss", tuning->losses[head]);
        json_number(&json, "tokens", (double)tuning->tokens[head]);
        json_number(&json, "seconds", tuning->seconds[head]);
        json_close(&json, '}');
    }
    json_close(&json, '}');
}

bool smv_train(struct smv_work *work, GError **error) {
    const struct options *options = work->options;
    g_auto(Dataset) dataset = {0};
    struct learning learning = {work, &dataset,
                                .tuning = {options->weights,
                                           options->out ? options->out : work->folder, USUAL_STEPS,
                                           work->seed, .is_synchronous = options->synchronous}};
    if (!options->weights)
        return fail_as(error, ERROR_USAGE,
                       "train needs --weights, a folder with config.json, model.safetensors and "
                       "vocab.txt of all-MiniLM-L6-v2 or bert-base-uncased");
    if (options->out && folder_has(options->out, "config.json"))
        return fail_as(error, ERROR_USAGE, "%s holds another model. Give --out a folder of its own",
                       options->out);
    bool ok = option_number("--steps", options->steps, 1, &learning.tuning.steps, error) &&
              read_dataset(work, &dataset, error) &&
              (options->out ? folder_create(options->out, error)
                            : store_create_folder(work->root, SMV_FOLDER, error)) &&
              console_follow_to_the_end(train, &learning, error);
    if (ok)
        write_training(work, &learning.tuning);
    return ok;
}

static void *score(void *context, struct progress *progress, GError **error) {
    struct learning *learning = context;
    learning->predicting.progress = progress;
    for (int is_apart = 0; is_apart < 2; is_apart++)
        if (!dataset_score(learning->dataset, learning->work->options->apart, is_apart,
                           &learning->predicting, &learning->cards[is_apart], error))
            return NULL;
    return learning;
}

static void write_card(struct json *json, const char *name, const struct scorecard *card) {
    json_open(json, name, '{');
    json_number(json, "rows", (double)card->rows);
    for (int judge = 0; judge < JUDGE_COUNT; judge++) {
        json_open(json, JUDGE_NAMES[judge], '{');
        for (int measure = 0; measure < MEASURE_COUNT; measure++)
            json_number(json, MEASURE_NAMES[measure], card->measures[judge][measure]);
        json_close(json, '}');
    }
    json_number(json, "refutable", (double)card->refutable);
    json_open(json, "refuted", '{');
    for (int refuter = 0; refuter < REFUTER_COUNT; refuter++)
        json_number(json, REFUTER_NAMES[refuter], (double)card->refuted[refuter]);
    json_close(json, '}');
    json_close(json, '}');
}

static void print_card(const char *title, const struct scorecard *card) {
    printf("%s: %zu specifications\n", title, card->rows);
    struct table table = {"lrrrrr", NULL};
    table_add_headings(&table, "verdicts accuracy precision recall F1 AUC");
    for (int judge = 0; judge < JUDGE_COUNT; judge++) {
        table_add(&table, "%s", JUDGE_NAMES[judge]);
        for (int measure = 0; measure < MEASURE_COUNT; measure++)
            table_add(&table, "%.3f", card->measures[judge][measure]);
    }
    table_write(&table, stdout);
    printf("Confirmed counterexamples, of %zu that one path can refute:", card->refutable);
    for (int refuter = 0; refuter < REFUTER_COUNT; refuter++)
        printf(" %s %zu%s", REFUTER_NAMES[refuter], card->refuted[refuter],
               refuter + 1 < REFUTER_COUNT ? "," : ".\n");
}

bool smv_report(struct smv_work *work, GError **error) {
    g_auto(Dataset) dataset = {0};
    g_auto(Predictor) predictor = {0};
    struct learning learning = {work, &dataset, .predicting.predictor = &predictor};
    if (!smv_read_predicting(work, &learning.predicting, error) ||
        !read_dataset(work, &dataset, error) || !console_follow(score, &learning, error))
        return false;
    if (learning.cards[false].rows + learning.cards[true].rows == 0)
        return fail(error, "the data set holds out no given model. Build it with more families, or "
                           "a higher --held-out.");
    struct json json = {.out = stdout};
    if (work->as_json)
        json_open(&json, NULL, '{');
    for (int is_apart = 0; is_apart <= (work->options->apart != NULL); is_apart++)
        if (work->as_json)
            write_card(&json, is_apart ? "apart" : "held_out", &learning.cards[is_apart]);
        else
            print_card(is_apart ? "\nThose apart" : "Held-out families", &learning.cards[is_apart]);
    if (work->as_json)
        json_close(&json, '}');
    return true;
}
