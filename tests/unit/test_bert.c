#include "base/files.h"
#include "nn/bert.h"
#include "nn/safetensors.h"
#include "tests/unit/support.h"

#include <math.h>

enum {
    MOST_SEQUENCES = 3
};

static double largest_error;

static void assert_matches(const float *values, size_t count, const cJSON *expected) {
    assert_int_equal(count, cJSON_GetArraySize(expected));
    const cJSON *number = NULL;
    cJSON_ArrayForEach(number, expected) {
        largest_error = MAX(largest_error, fabs(*values - number->valuedouble));
        assert_near(*values++, number->valuedouble, 1e-3);
    }
}

static index_vec read_indices(const cJSON *list) {
    index_vec indices = {0};
    const cJSON *number = NULL;
    cJSON_ArrayForEach(number, list)
        VEC_PUSH(&indices, (uint32_t)number->valueint);
    return indices;
}

static void write_folder(const cJSON *fixture, const char *folder) {
    g_auto(Model) model = {0};
    const cJSON *entry = NULL;
    cJSON_ArrayForEach(entry, json_member(fixture, "weights")) {
        const cJSON *values = json_member(entry, "values");
        size_t rows = (size_t)json_number_or(entry, "rows", 1);
        float *cell = model_add(&model, rows, (size_t)cJSON_GetArraySize(values) / rows, 0, 0, "%s",
                                entry->string)
                          ->values;
        const cJSON *number = NULL;
        cJSON_ArrayForEach(number, values)
            *cell++ = (float)number->valuedouble;
    }
    g_autofree char *weights = g_build_filename(folder, "model.safetensors", NULL);
    g_autofree char *config = g_build_filename(folder, "config.json", NULL);
    g_autofree char *text = cJSON_Print(json_member(fixture, "config"));
    assert_true(safetensors_write(weights, &model, NULL, NULL) &&
                g_file_set_contents(config, text, -1, NULL));
}

static void check_case(const cJSON *fixture, const char *folder) {
    g_auto(Pretrained) pretrained = {0};
    assert_true(pretrained_read(&pretrained, folder, NULL));
    g_autoptr(Bert) bert = bert_new(&pretrained, (enum bert_head)json_number_or(fixture, "head", 0),
                                    pretrained.shape.tokens, 0, NULL);
    assert_non_null(bert);
    struct sequence sequences[MOST_SEQUENCES] = {0};
    size_t count = 0;
    const cJSON *entry = NULL;
    cJSON_ArrayForEach(entry, json_member(fixture, "sequences"))
        sequences[count++] = (struct sequence){read_indices(json_member(entry, "tokens")),
                                               (size_t)json_number_or(entry, "second", 0),
                                               read_indices(json_member(entry, "asked"))};
    bool has_head = json_member(fixture, "logits") != NULL;
    g_autoptr(Tape) tape = tape_new(has_head ? TAPE_LEARN : TAPE_PREDICT);
    Tensor *encoded = bert_encode(tape, bert, sequences, count);
    assert_matches(encoded->values, tensor_size(encoded), json_member(fixture, "encoded"));
    if (has_head) {
        Tensor *logits = bert_answer(tape, bert, encoded);
        assert_matches(logits->values, tensor_size(logits), json_member(fixture, "logits"));
        tape_backward(tape, nn_class_loss(tape, logits, (uint32_t[]){1, 1, 1, 1}));
        VEC_EACH(each, &bert->model.parameters)
            assert_matches((*each)->gradients, tensor_size(&(*each)->tensor),
                           json_member(json_member(json_member(fixture, "weights"), (*each)->name),
                                       "gradients"));
    }
    for (size_t i = 0; i < count; i++) {
        VEC_FREE(&sequences[i].tokens);
        VEC_FREE(&sequences[i].asked);
    }
}

static void outputs_and_gradients_match_transformers(void **state) {
    g_autoptr(cJSON) fixtures =
        json_read(g_getenv("HOTLINE_BERT") ? g_getenv("HOTLINE_BERT") : "tests/fixtures/bert.json");
    assert_true(cJSON_GetArraySize(fixtures) > 0);
    g_autofree char *scratch = g_dir_make_tmp(NULL, NULL);
    const cJSON *fixture = NULL;
    cJSON_ArrayForEach(fixture, fixtures) {
        const char *folder = json_text(fixture, "folder");
        if (!folder)
            write_folder(fixture, scratch);
        check_case(fixture, folder ? folder : scratch);
    }
    files_remove(scratch);
    print_message("largest error %.1e\n", largest_error);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(outputs_and_gradients_match_transformers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
