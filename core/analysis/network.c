// A recurrent network as the subject.
#include "analysis/state.h"

#include "base/files.h"
#include "spectrum/store.h"

// The extraction that the inputs name, or with none a stored one newer than any run.
static char *find(const char *root, char *const *inputs) {
    if (inputs && inputs[0]) {
        g_autofree char *inside = g_build_filename(inputs[0], path_base(RNN_EXTRACTION), NULL);
        return is_extraction_file(inputs[0]) ? g_strdup(inputs[0])
               : is_extraction_file(inside)  ? g_steal_pointer(&inside)
                                             : NULL;
    }
    g_autofree char *stored = root ? store_path(root, RNN_EXTRACTION) : NULL;
    if (!stored || !g_file_test(stored, G_FILE_TEST_IS_REGULAR) ||
        g_file_test(stored, G_FILE_TEST_IS_SYMLINK))
        return NULL;
    g_autofree char *store = store_path(root, NULL);
    g_autoptr(GPtrArray) runs = store_find_run(store);
    for (unsigned i = 0; i < runs->len; i++)
        if (file_modified(runs->pdata[i]) > file_modified(stored))
            return NULL;
    return g_steal_pointer(&stored);
}

static bool load(Analysis *analysis, const char *path, const struct analysis_options *options,
                 struct progress *progress, GError **error) {
    analysis->network = listing_open(path, error);
    if (!analysis->network)
        return false;
    analysis->spectrum = listing_spectrum(analysis->network);
    analysis->order = place_order_new(analysis->spectrum, LAYER_LINE);
    analysis->history.has_coverage = true;
    analysis->sources = g_new0(struct source, LISTED_KIND_COUNT);
    for (int kind = 0; kind < LISTED_KIND_COUNT; kind++)
        analysis->sources[kind] =
            (struct source){.covered = document_ref(analysis->network->documents[kind]),
                            .current = document_ref(analysis->network->documents[kind]),
                            .has_functions = true,
                            .compared_with_head = true};
    return true;
}

const struct subject network_subject = {
    .kind = SUBJECT_NETWORK,
    .run = "sample",
    .covered = "Met by",
    .find = find,
    .load = load,
    .no_failure = "The automaton gets no sample wrong, so there is nothing to rank.",
    .no_success =
        "The automaton gets every sample wrong, so the evidence is weak. Check the labels.",
};

const Listing *analysis_network(const Analysis *analysis) {
    return analysis->network;
}

struct method analysis_suit_method(const Analysis *analysis, struct method method) {
    if (analysis->network && method.ranker == RANKERS)
        method.ranker = FIRST_FORMULA;
    return method;
}
