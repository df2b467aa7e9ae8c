#include "smv/predictor.h"

#include "base/files.h"
#include "rank/ranker.h"

static const char *const FOLDERS[] = {[BERT_CLASSIFIER] = "verdict", [BERT_FILLER] = "trace"};

void predictor_clear(Predictor *predictor) {
    names_clear(&predictor->vocabulary);
    bert_free(predictor->networks[BERT_CLASSIFIER]);
    bert_free(predictor->networks[BERT_FILLER]);
    tape_free(predictor->tape);
}

bool predictor_is_saved(const char *folder) {
    return folder_has(folder, "vocab.txt");
}

bool predictor_load(Predictor *predictor, const char *folder, GError **error) {
    if (!predictor_is_saved(folder))
        return fail(error, "%s: holds no trained networks. `hotline smv train` makes them.",
                    folder);
    if (!vocabulary_read(&predictor->vocabulary, folder, error))
        return false;
    predictor->tape = tape_new(TAPE_PREDICT);
    for (enum bert_head head = BERT_CLASSIFIER; head <= BERT_FILLER; head++) {
        g_autofree char *path = g_build_filename(folder, FOLDERS[head], NULL);
        g_auto(Pretrained) stored = {0};
        if (!pretrained_read(&stored, path, error))
            return false;
        if (stored.shape.tokens != predictor->vocabulary.strings.count ||
            !vocabulary_is_ours(&predictor->vocabulary))
            return fail(error,
                        "%s: does not fit the vocab.txt above it. Run `hotline smv train` again.",
                        path);
        if (!(predictor->networks[head] = bert_new(&stored, head, stored.shape.tokens, 0, error)))
            return false;
    }
    return true;
}

// The vocabulary goes first and comes last, so that it stands only beside networks that are whole.
bool predictor_save(const Predictor *predictor, const char *folder, GError **error) {
    g_autofree char *vocabulary = g_build_filename(folder, "vocab.txt", NULL);
    files_remove(vocabulary);
    for (enum bert_head head = BERT_CLASSIFIER; head <= BERT_FILLER; head++) {
        g_autofree char *path = g_build_filename(folder, FOLDERS[head], NULL);
        if (g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            files_remove(path);
        if (!bert_save(predictor->networks[head], path, error))
            return false;
    }
    return vocabulary_write(&predictor->vocabulary, folder, error);
}

double mean_logit(const Tensor *logits, size_t first, size_t count) {
    double sum = 0;
    for (size_t row = first; row < first + count; row++)
        sum += tensor_row(logits, row)[true] - tensor_row(logits, row)[false];
    return sum / (double)count;
}

double predictor_judge(Predictor *predictor, const char *design, const char *spec) {
    const Bert *bert = predictor->networks[BERT_CLASSIFIER];
    g_auto(Prompt) prompt = prompt_new(&predictor->vocabulary, bert, design, spec);
    g_auto(sequence_vec) pieces = {0};
    prompt_for_verdict(&prompt, NULL, &pieces);
    tape_reset(predictor->tape, TAPE_PREDICT);
    Tensor *logits = bert_answer(predictor->tape, bert,
                                 bert_encode(predictor->tape, bert, pieces.items, pieces.count));
    return chance_of(mean_logit(logits, 0, logits->rows));
}
