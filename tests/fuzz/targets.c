// An input is cut at each SEPARATOR into the files that a parser reads. A seed must be accepted
// when HOTLINE_FUZZ_STRICT is set, so that no fuzzer is left trying a closed door.
#include "tests/fuzz/targets.h"

#include "analysis/analysis.h"
#include "base/files.h"
#include "base/janitor.h"
#include "base/text.h"
#include "base/words.h"
#include "collect/gcov.h"
#include "collect/harness.h"
#include "nn/bert.h"
#include "smv/prompt.h"
#include "spectrum/frames.h"
#include "syntax/highlight.h"
#include "syntax/outline.h"

static const char SEPARATOR[] = "\n~~~~\n";

static char *folder;
static char *paths[4];

static char *contents(int file) {
    char *text = NULL;
    g_file_get_contents(paths[file], &text, NULL, NULL);
    return text;
}

static bool fuzz_inputs(void) {
    g_autoptr(Analysis) analysis =
        analysis_open(&(struct analysis_options){.inputs = paths}, NULL, NULL);
    struct method method = method_of(FIRST_FORMULA);
    return analysis && analysis_ranking(analysis, &method, LEVEL_FUNCTION);
}

static bool fuzz_gcov(void) {
    g_autofree char *prefix = g_build_filename(folder, "counters", NULL);
    g_autofree char *inner = g_build_filename(prefix, folder, NULL);
    g_autofree char *moved = g_build_filename(inner, "a.gcda", NULL);
    if (!folder_create(inner, NULL) || rename(paths[1], moved) != 0)
        return false;
    g_autoptr(Builder) builder = builder_new();
    Gcov *gcov = gcov_new(builder, 0);
    g_autoptr(Counters) counters = counters_new();
    builder_select_run(builder, "test");
    bool ok = gcov_read(gcov, prefix, counters, &(bool){false}, NULL) &&
              gcov_cover(gcov, NULL, counters, &(frame_vec){0}, NULL);
    gcov_free(gcov);
    return ok && spectrum_line_count(builder_peek(builder)) > 0;
}

static bool fuzz_output(void) {
    static Harnesses *harnesses;
    harnesses = harnesses ? harnesses : harnesses_new(&(Recipe){0}, NULL);
    g_autofree char *text = contents(0);
    g_auto(trace_vec) frames = trace_read(text);
    g_autofree char *plain = text_plain_output(text);
    g_auto(GStrv) lines = g_strsplit(plain, "\n", -1);
    g_auto(finding_vec) findings = {0};
    for (char **line = lines; *line; line++) {
        struct case_line found = {0};
        if (harnesses_read(harnesses, *line, &found))
            g_free(found.name);
        harness_plan(*line);
        findings_read(&findings, *line);
        g_free(text_csv_field(*line));
        g_free(text_demangle(*line));
        g_free(path_normalise(*line));
    }
    return frames.count > 0;
}

static bool fuzz_source(void) {
    g_autofree char *text = contents(0);
    g_autofree char *name = g_strndup(text, strcspn(text, "\n"));
    g_autoptr(Document) document = document_new(text, strlen(text));
    g_autoptr(Tree) tree = tree_parse(language_of(name), document);
    if (!tree)
        return false;
    g_free(tree_highlight(tree));
    flow_free(flow_new(tree));
    g_auto(definition_vec) functions = outline_functions(tree);
    return functions.count > 0;
}

static bool fuzz_samples(void) {
    g_auto(Samples) samples = {0};
    g_auto(Classifier) classifier = {0};
    struct training training = {.units = 1, .layers = 1, .word_vectors = paths[1]};
    return samples_read(&samples, WORDS(paths[0]), NULL) &&
           classifier_train(&classifier, &training, &samples, &(index_vec){0}, NULL, NULL);
}

static bool fuzz_hidden_states(void) {
    g_auto(Extraction) extraction = {.alpha = USUAL_ALPHA};
    return extraction_run(&extraction, (struct state_source){.traces = paths[0]}, 2, 0, NULL, NULL);
}

static bool fuzz_classifier(void) {
    g_auto(Classifier) classifier = {0};
    return classifier_load(&classifier, paths[0], paths[1], false, NULL);
}

static bool fuzz_bert(void) {
    g_auto(Pretrained) pretrained = {0};
    g_autoptr(Bert) bert =
        pretrained_read(&pretrained, folder, NULL)
            ? bert_new(&pretrained, BERT_FILLER, pretrained.shape.tokens, 0, NULL)
            : NULL;
    return bert != NULL;
}

// Whatever the search calls a counterexample, the replay must not reject.
static bool fuzz_model(void) {
    g_autoptr(Design) design = design_read(paths[0], NULL);
    if (!design || !design_mark(design, NULL))
        return false;
    g_auto(Search) search = search_new(design, 0, false);
    VEC_EACH(spec, &design->specs) {
        Budget budget = budget_of_work(0.0005, NULL);
        struct ruling ruling = search_rule(&search, spec, &budget);
        g_assert(ruling.outcome != OUTCOME_REJECTED || !search_check(&search, NULL));
        ruling_clear(&ruling);
    }
    return true;
}

static bool fuzz_nusmv(void) {
    g_autoptr(Design) design = design_read("samples/crossing.smv", NULL);
    g_auto(ruling_vec) rulings = rulings_new(design);
    g_autoptr(GPtrArray) warnings = strings_new();
    return output_read(paths[0], design, &rulings, warnings, NULL, NULL);
}

static bool fuzz_dataset(void) {
    g_auto(Dataset) dataset = {0};
    g_auto(Names) vocabulary = {0};
    if (!dataset_read(&dataset, paths[0], NULL))
        return false;
    vocabulary_build(&vocabulary, &dataset);
    VEC_EACH(example, &dataset.examples) {
        g_auto(Prompt) prompt =
            prompt_new(&vocabulary, &(Bert){.shape.positions = 64}, example->design, example->spec);
        g_auto(sequence_vec) sequences = {0};
        g_auto(index_vec) targets = {0};
        prompt_for_verdict(&prompt, NULL, &sequences);
        prompt_for_trace(&prompt, example->counterexample, count_states(example->counterexample),
                         &sequences, &targets);
        VEC_EACH(sequence, &sequences)
            g_assert(sequence->tokens.count <= prompt.longest);
    }
    return true;
}

static const struct fuzzer {
    const char *names, *files;
    bool (*run)(void);
} TARGETS[] = {
    {"lcov gcov-json cobertura-go junit tap coverage-py", "a b c", fuzz_inputs},
    {"gzoltar", "matrix spectra tests.csv", fuzz_inputs},
    {"run-file extraction", "a", fuzz_inputs},
    {"gcov", "a.gcno a.gcda", fuzz_gcov},
    {"test-output", "a", fuzz_output},
    {"source", "a", fuzz_source},
    {"samples", "a.csv vectors", fuzz_samples},
    {"hidden-states", "a", fuzz_hidden_states},
    {"classifier", "weights vocabulary", fuzz_classifier},
    {"bert", "config.json model.safetensors", fuzz_bert},
    {"model", "a.smv", fuzz_model},
    {"nusmv", "a", fuzz_nusmv},
    {"dataset", "a.csv", fuzz_dataset},
};

static void remove_folder(void) {
    scratch_remove(folder);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    const struct fuzzer *target = TARGETS;
    while (!text_is_one_of(g_getenv("HOTLINE_FUZZ"), target->names))
        g_assert(++target < TARGETS + G_N_ELEMENTS(TARGETS));
    if (!folder) {
        folder = scratch_new(NULL);
        atexit(remove_folder);
        g_setenv("GCOV", "false", true); // the compiler's own gcov is not ours to fuzz
    }
    g_auto(GStrv) names = g_strsplit(target->files, " ", -1);
    for (int i = 0; names[i]; i++) {
        const uint8_t *end =
            names[i + 1] ? memmem(bytes, length, SEPARATOR, strlen(SEPARATOR)) : NULL;
        size_t size = end ? (size_t)(end - bytes) : length;
        if (paths[i])
            files_remove(paths[i]);
        g_clear_pointer(&paths[i], g_free);
        paths[i] = size > 0 || target->run != fuzz_inputs ? g_build_filename(folder, names[i], NULL)
                                                          : NULL;
        g_assert(!paths[i] || g_file_set_contents_full(paths[i], (const char *)bytes, (gssize)size,
                                                       G_FILE_SET_CONTENTS_NONE, 0600, NULL));
        size += end ? strlen(SEPARATOR) : 0;
        bytes += size;
        length -= size;
    }
    bool is_accepted = target->run();
    g_assert(is_accepted || !g_getenv("HOTLINE_FUZZ_STRICT"));
    return 0;
}
