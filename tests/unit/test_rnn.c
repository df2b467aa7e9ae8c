#include "base/json.h"
#include "nn/safetensors.h"
#include "rnn/automaton.h"
#include "rnn/classifier.h"
#include "tests/unit/support.h"

#include <glib/gstdio.h>

static void write_weights(const cJSON *weights, const char *path) {
    g_auto(Model) model = {0};
    const cJSON *rows = NULL;
    cJSON_ArrayForEach(rows, weights) {
        float *next = model_add(&model, (size_t)cJSON_GetArraySize(rows),
                                (size_t)cJSON_GetArraySize(rows->child), 0, 0, "%s", rows->string)
                          ->values;
        for (const cJSON *row = rows->child; row; row = row->next)
            for (const cJSON *value = row->child; value; value = value->next)
                *next++ = (float)value->valuedouble;
    }
    g_autoptr(cJSON) metadata = cJSON_CreateObject();
    assert_true(safetensors_write(path, &model, metadata, NULL));
}

static void check_states(uint32_t sample, const Tensor *states, void *context) {
    const cJSON *hidden = json_member(cJSON_GetArrayItem(context, (int)sample), "hidden");
    assert_int_equal(tensor_size(states), cJSON_GetArraySize(hidden));
    for (int i = 0; i < cJSON_GetArraySize(hidden); i++)
        assert_float_equal(states->values[i], cJSON_GetArrayItem(hidden, i)->valuedouble, 1e-4);
}

static void check_classifier(const cJSON *fixture, const char *weights, const char *vocabulary) {
    write_weights(json_member(fixture, "weights"), weights);
    g_auto(Classifier) classifier = {0};
    assert_true(classifier_load(&classifier, weights, vocabulary,
                                json_number_or(fixture, "relu", 0) != 0, NULL));
    g_auto(Samples) samples = {0};
    g_auto(index_vec) listed = {0};
    cJSON *expected = cJSON_GetObjectItem(fixture, "samples");
    for (const cJSON *sample = expected->child; sample; sample = sample->next) {
        VEC_PUSH(&listed, (uint32_t)listed.count);
        samples_add(&samples, json_text(sample, "text"), 0);
    }
    assert_true(
        classifier_predict(&classifier, &samples, &listed, check_states, expected, NULL, NULL));
    VEC_EACH(number, &listed)
        assert_float_equal(
            samples.all.items[*number].positive,
            json_number_or(cJSON_GetArrayItem(expected, (int)*number), "positive", -1), 1e-4);
}

static void hidden_states_match_pytorch(void **state) {
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents("tests/fixtures/classifiers.json", &text, NULL, NULL));
    g_autoptr(cJSON) fixtures = cJSON_Parse(text);
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *weights = g_build_filename(folder, "weights", NULL);
    g_autofree char *vocabulary = g_build_filename(folder, "vocabulary", NULL);
    assert_true(g_file_set_contents(vocabulary, "<unk>\na\nb\nc\n", -1, NULL));
    assert_int_equal(cJSON_GetArraySize(fixtures), 4);
    for (const cJSON *fixture = fixtures->child; fixture; fixture = fixture->next)
        check_classifier(fixture, weights, vocabulary);
    assert_int_equal(g_remove(weights) | g_remove(vocabulary) | g_rmdir(folder), 0);
}

// Cluster 0 or 1, then 2, and then a class that mostly follows the first. So the source has two
// states behind cluster 2, and only their futures tell them apart.
static void draw_from_source(Samples *samples, index_vec *listed) {
    g_autoptr(GRand) chance = g_rand_new_with_seed(1);
    for (uint32_t i = 0; i < 4000; i++) {
        uint32_t first = g_rand_double(chance) < 0.3;
        struct sample sample = {.predicted = g_rand_double(chance) < 0.9 ? first : !first};
        VEC_PUSH(&sample.clusters, first);
        VEC_PUSH(&sample.clusters, 2);
        VEC_PUSH(&samples->all, sample);
        VEC_PUSH(listed, i);
    }
    samples->classes = 2;
}

static void merging_recovers_a_markov_source(void **state) {
    g_auto(Samples) samples = {0};
    g_auto(index_vec) listed = {0};
    draw_from_source(&samples, &listed);
    g_auto(Automaton) strict = automaton_learn(&samples, &listed, 3, 0.5);
    g_auto(Automaton) loose = automaton_learn(&samples, &listed, 3, 64);
    assert_int_equal(strict.states.count, 7);
    assert_int_equal(loose.states.count, 6);
    assert_float_equal(strict.transitions.items[1].probability, 0.3, 0.03);
    g_auto(index_vec) taken = {0};
    VEC_EACH(sample, &samples.all) {
        assert_int_equal(automaton_follow(&strict, sample, &taken), sample->clusters.items[0]);
        assert_int_equal(automaton_follow(&loose, sample, &taken), 0);
    }
    VEC_EACH(each, &strict.states)
        if (each->symbol == 2)
            assert_float_equal(each->certainty, 0.9, 0.03);
}

// Cluster 0 always ends in class 0, but mostly goes on to cluster 1, and so to class 1.
static void the_end_of_a_sample_outweighs_reachability(void **state) {
    g_auto(Samples) samples = {.classes = 2};
    g_auto(index_vec) listed = {0};
    for (uint32_t i = 0; i < 10; i++) {
        VEC_PUSH(&samples.all, (struct sample){.predicted = i > 2});
        for (uint32_t cluster = 0; cluster <= VEC_LAST(&samples.all)->predicted; cluster++)
            VEC_PUSH(&VEC_LAST(&samples.all)->clusters, cluster);
        VEC_PUSH(&listed, i);
    }
    g_auto(Automaton) automaton = automaton_learn(&samples, &listed, 2, 64);
    assert_int_equal(automaton_follow(&automaton, samples.all.items, &listed), 0);
    automaton.only_reaches = true;
    assert_int_equal(automaton_follow(&automaton, samples.all.items, &listed), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hidden_states_match_pytorch),
        cmocka_unit_test(merging_recovers_a_markov_source),
        cmocka_unit_test(the_end_of_a_sample_outweighs_reachability),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
