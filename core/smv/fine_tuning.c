// Trains the two networks, each from its own copy of the pretrained one.
#include "smv/predictor.h"

#include "base/bitset.h"
#include "base/files.h"
#include "nn/safetensors.h"

enum {
    BATCH = 4,
    CHECKPOINT_SECONDS = 120,
    REMEMBERED_LOSSES = 100,
};

// BERT's usual 5e-5 at a width of 768, and more for a narrower one.
static const float RATE_TIMES_WIDTH = 5e-5F * 768, WARM_UP = 0.1F, WEIGHT_DECAY = 0.01F;

struct trainer {
    struct fine_tuning *tuning;
    const Dataset *dataset;
    Predictor predictor;
    index_vec rows, refuted; // to train on, and those among them with a counterexample
    uint32_t step;
    char *checkpoint, *fingerprint;
};

static bool start_networks(struct trainer *trainer, GError **error) {
    Predictor *predictor = &trainer->predictor;
    g_auto(Pretrained) pretrained = {0};
    g_auto(Names) pieces = {0};
    if (!pretrained_read(&pretrained, trainer->tuning->weights, error) ||
        !vocabulary_read(&pieces, trainer->tuning->weights, error))
        return false;
    const Tensor *words = pretrained_find(&pretrained, "bert.embeddings.word_embeddings.weight");
    if (!words || words->columns != pretrained.shape.width)
        return fail(
            error,
            "%s: has no word embeddings of BERT's. Use all-MiniLM-L6-v2 or bert-base-uncased.",
            pretrained.path);
    vocabulary_build(&predictor->vocabulary, trainer->dataset);
    predictor->tape = tape_new(TAPE_LEARN);
    for (enum bert_head head = BERT_CLASSIFIER; head <= BERT_FILLER; head++) {
        if (!(predictor->networks[head] =
                  bert_new(&pretrained, head, (uint32_t)predictor->vocabulary.strings.count,
                           trainer->tuning->seed, error)))
            return false;
        vocabulary_embed(&predictor->vocabulary, predictor->networks[head]->words, &pieces, words);
    }
    return true;
}

// The weights and Adam's moments of both networks, as parameters that borrow them.
static Model list_state(const struct trainer *trainer) {
    Model state = {0};
    for (enum bert_head head = BERT_CLASSIFIER; head <= BERT_FILLER; head++)
        VEC_EACH(each, &trainer->predictor.networks[head]->model.parameters)
            for (size_t copies = 1; copies <= 2; copies++) {
                struct parameter part = {
                    g_strdup_printf("%d.%zu.%s", head, copies, (*each)->name),
                    .tensor = {copies, tensor_size(&(*each)->tensor),
                               copies == 1 ? (*each)->tensor.values : parameter_moments(*each),
                               NULL}};
                VEC_PUSH(&state.parameters, g_memdup2(&part, sizeof part));
            }
    return state;
}

static void forget_state(Model *state) {
    VEC_EACH(part, &state->parameters)
        (*part)->tensor.values = NULL;
    model_clear(state);
}

static bool save_checkpoint(const struct trainer *trainer, GError **error) {
    g_autofree char *steps = g_strdup_printf("%u %u", trainer->step,
                                             trainer->predictor.networks[BERT_FILLER]->model.steps);
    g_autoptr(cJSON) metadata = cJSON_CreateObject();
    cJSON_AddStringToObject(metadata, "training", trainer->fingerprint);
    cJSON_AddStringToObject(metadata, "steps", steps);
    Model state = list_state(trainer);
    bool ok = safetensors_write(trainer->checkpoint, &state, metadata, error);
    forget_state(&state);
    return ok;
}

// A checkpoint of other data or settings is passed over.
static void resume(struct trainer *trainer) {
    g_auto(Model) stored = {0};
    g_autoptr(cJSON) metadata = NULL;
    if (!safetensors_read(trainer->checkpoint, &stored, &metadata, NULL) ||
        g_strcmp0(json_text(metadata, "training"), trainer->fingerprint) != 0 ||
        !json_text(metadata, "steps"))
        return;
    Model state = list_state(trainer);
    bool fits = state.parameters.count == stored.parameters.count;
    for (size_t i = 0; fits && i < state.parameters.count; i++)
        fits = tensor_size(&state.parameters.items[i]->tensor) ==
               tensor_size(&stored.parameters.items[i]->tensor);
    for (size_t i = 0; fits && i < state.parameters.count; i++)
        memcpy(state.parameters.items[i]->tensor.values, stored.parameters.items[i]->tensor.values,
               tensor_size(&stored.parameters.items[i]->tensor) * sizeof(float));
    forget_state(&state);
    char *rest = NULL;
    trainer->step = trainer->tuning->resumed_at =
        fits ? (uint32_t)g_ascii_strtoull(json_text(metadata, "steps"), &rest, 10) : 0;
    trainer->predictor.networks[BERT_CLASSIFIER]->model.steps = trainer->step;
    trainer->predictor.networks[BERT_FILLER]->model.steps =
        fits ? (uint32_t)g_ascii_strtoull(rest, NULL, 10) : 0;
}

static const Tensor *learn(struct trainer *trainer, enum bert_head head, const sequence_vec *batch,
                           const uint32_t *targets) {
    struct fine_tuning *tuning = trainer->tuning;
    Bert *bert = trainer->predictor.networks[head];
    Tape *tape = trainer->predictor.tape;
    int64_t started = g_get_monotonic_time();
    tape_reset(tape, TAPE_LEARN);
    Tensor *logits = bert_answer(tape, bert, bert_encode(tape, bert, batch->items, batch->count));
    Tensor *loss = nn_class_loss(tape, logits, targets);
    tape_backward(tape, loss);
    float done = ((float)trainer->step + 0.5F) / (float)tuning->steps;
    float share = MIN(done / WARM_UP, (1 - done) / (1 - WARM_UP));
    model_step(&bert->model,
               (struct adam){.rate = share * RATE_TIMES_WIDTH / (float)bert->shape.width,
                             .decay = WEIGHT_DECAY});
    double mean = loss->values[0] / (double)logits->rows;
    tuning->losses[head] +=
        (mean - tuning->losses[head]) /
        (tuning->tokens[head] ? MIN(trainer->step - tuning->resumed_at + 1, REMEMBERED_LOSSES) : 1);
    VEC_EACH(sequence, batch)
        tuning->tokens[head] += sequence->tokens.count;
    tuning->seconds[head] += (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    return logits;
}

static const struct example *draw(const struct trainer *trainer, const index_vec *rows,
                                  struct random *random) {
    g_assert(rows->items);
    return &trainer->dataset->examples.items[rows->items[random_below(random, rows->count)]];
}

static Prompt prompt_of(const struct trainer *trainer, const struct example *example) {
    return prompt_new(&trainer->predictor.vocabulary, trainer->predictor.networks[BERT_CLASSIFIER],
                      example->design, example->spec);
}

// Each step draws from its own number, so a resumed training is the same as an unbroken one.
static void take_step(struct trainer *trainer) {
    struct random random = {bits_mix((uint64_t)trainer->tuning->seed << 32 | trainer->step)};
    const struct example *examples[BATCH];
    g_auto(index_vec) verdicts = {0};
    size_t starts[BATCH + 1] = {0};
    g_auto(sequence_vec) batch = {0};
    for (int i = 0; i < BATCH; i++) {
        examples[i] = draw(trainer, &trainer->rows, &random);
        g_auto(Prompt) prompt = prompt_of(trainer, examples[i]);
        prompt_for_verdict(&prompt, &random, &batch);
        starts[i + 1] = starts[i] + VEC_LAST(&batch)->asked.count;
        while (verdicts.count < starts[i + 1])
            VEC_PUSH(&verdicts, examples[i]->is_false);
    }
    const Tensor *logits = learn(trainer, BERT_CLASSIFIER, &batch, verdicts.items);
    sequences_clear(&batch);
    g_auto(index_vec) targets = {0};
    for (size_t i = 0; i < BATCH; i++) {
        if (trainer->tuning->is_synchronous
                ? mean_logit(logits, starts[i], starts[i + 1] - starts[i]) <= 0
                : trainer->refuted.count == 0)
            continue;
        // From the bottom up: any number of the last states is masked, from just the end to all.
        const struct example *example = trainer->tuning->is_synchronous
                                            ? examples[i]
                                            : draw(trainer, &trainer->refuted, &random);
        g_auto(Prompt) prompt = prompt_of(trainer, example);
        prompt_for_trace(&prompt, example->counterexample,
                         random_below(&random, count_states(example->counterexample) + 1), &batch,
                         &targets);
    }
    if (batch.count > 0)
        learn(trainer, BERT_FILLER, &batch, targets.items);
}

static void list_rows(struct trainer *trainer) {
    const struct fine_tuning *tuning = trainer->tuning;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    VEC_EACH(text, &trainer->dataset->texts.strings)
        g_checksum_update(checksum, (const guchar *)*text, -1);
    for (uint32_t row = 0; row < trainer->dataset->examples.count; row++) {
        const struct example *example = &trainer->dataset->examples.items[row];
        g_checksum_update(checksum, (guchar[]){example->is_false, example->is_held_out}, 2);
        if (!example->is_held_out)
            VEC_PUSH(&trainer->rows, row);
        if (!example->is_held_out && *example->counterexample)
            VEC_PUSH(&trainer->refuted, row);
    }
    g_autofree char *weights = g_canonicalize_filename(tuning->weights, NULL);
    g_checksum_update(checksum, (const guchar *)weights, -1);
    trainer->fingerprint = g_strdup_printf("%s %u %u %d", g_checksum_get_string(checksum),
                                           tuning->steps, tuning->seed, tuning->is_synchronous);
}

static bool train(struct trainer *trainer, struct progress *progress, GError **error) {
    g_assert(trainer->predictor.networks[BERT_CLASSIFIER] &&
             trainer->predictor.networks[BERT_FILLER]);
    resume(trainer);
    progress_begin(progress, "Training",
                   trainer->tuning->steps - MIN(trainer->step, trainer->tuning->steps));
    for (int64_t saved = g_get_monotonic_time(); trainer->step < trainer->tuning->steps;) {
        take_step(trainer);
        trainer->step++;
        bool is_due = g_get_monotonic_time() - saved > (int64_t)CHECKPOINT_SECONDS * G_USEC_PER_SEC;
        if (((is_due || !progress_advance(progress, 0, NULL)) &&
             !save_checkpoint(trainer, error)) ||
            !progress_advance(progress, 1, error))
            return false;
        saved = is_due ? g_get_monotonic_time() : saved;
    }
    if (!predictor_save(&trainer->predictor, trainer->tuning->folder, error))
        return false;
    files_remove(trainer->checkpoint);
    return true;
}

bool predictor_train(struct fine_tuning *tuning, const Dataset *dataset, struct progress *progress,
                     GError **error) {
    struct trainer trainer = {tuning, dataset,
                              .checkpoint =
                                  g_build_filename(tuning->folder, "checkpoint.safetensors", NULL)};
    list_rows(&trainer);
    progress_begin(progress, "Reading the weights", 0);
    bool ok = (trainer.rows.count > 0 ||
               fail(error, "the data set has no rows to train on. Hold fewer families out.")) &&
              start_networks(&trainer, error) && train(&trainer, progress, error);
    predictor_clear(&trainer.predictor);
    VEC_FREE(&trainer.rows);
    VEC_FREE(&trainer.refuted);
    g_free(trainer.checkpoint);
    g_free(trainer.fingerprint);
    return ok;
}
