#include "rank/evidence.h"

#include "base/parallel.h"

// Fewer rows than this are counted sooner than a thread starts.
enum {
    MIN_ROWS_PER_THREAD = 1000
};

struct counting {
    GPtrArray *rows;
    size_t elements, shares;
    uint32_t **counts; // each share's
};

static void count_share(size_t share, void *context) {
    const struct counting *counting = context;
    size_t first = counting->rows->len * share / counting->shares;
    size_t end = counting->rows->len * (share + 1) / counting->shares;
    counting->counts[share] = g_new0(uint32_t, counting->elements + 1);
    rows_count((const struct row *const *)counting->rows->pdata + first, end - first,
               counting->counts[share], counting->elements);
}

// Adds, or takes away, the runs that have the verdict in `these` but not in `those`.
static void count_runs(const Spectrum *spectrum, enum layer layer, enum verdict verdict,
                       const uint8_t *these, const uint8_t *those, uint32_t *counts, bool add) {
    g_autoptr(GPtrArray) rows = g_ptr_array_new();
    for (size_t run = 0; these && run < spectrum->runs.count; run++)
        if (these[run] == verdict && (!those || those[run] != verdict))
            g_ptr_array_add(rows, &spectrum->runs.items[run].rows[layer]);
    if (rows->len == 0)
        return;
    struct counting counting = {.rows = rows,
                                .elements = spectrum->elements[layer].count,
                                .shares =
                                    CLAMP(rows->len / MIN_ROWS_PER_THREAD, 1, parallel_width())};
    g_autofree uint32_t **shares = counting.counts = g_new0(uint32_t *, counting.shares);
    parallel_for(counting.shares, count_share, &counting);
    for (size_t share = 0; share < counting.shares; share++) {
        for (size_t element = 0; element < counting.elements; element++)
            counts[element] += add ? shares[share][element] : -shares[share][element];
        g_free(shares[share]);
    }
}

static uint32_t *tally(const Evidence *evidence, enum verdict verdict, const Evidence *earlier) {
    size_t size = (spectrum_line_count(evidence->spectrum) + 1) * sizeof(uint32_t);
    const uint8_t *before = earlier ? earlier->verdicts : NULL;
    uint32_t *counts = earlier
                           ? g_memdup2(verdict == VERDICT_FAILED ? earlier->ef : earlier->ep, size)
                           : g_malloc0(size);
    count_runs(evidence->spectrum, LAYER_LINE, verdict, evidence->verdicts, before, counts, true);
    count_runs(evidence->spectrum, LAYER_LINE, verdict, before, evidence->verdicts, counts, false);
    return counts;
}

Evidence *evidence_new(const Spectrum *spectrum, const uint64_t *excluded,
                       const Evidence *earlier) {
    Evidence *evidence = g_atomic_rc_box_new0(Evidence);
    evidence->spectrum = spectrum;
    if (earlier)
        evidence->setting = earlier->setting;
    evidence->verdicts = g_new0(uint8_t, spectrum->runs.count + 1);
    for (size_t i = 0; i < spectrum->runs.count; i++) {
        const struct run *run = &spectrum->runs.items[i];
        if (!run_is_usable(run) || (excluded && bitset_has(excluded, i)))
            continue;
        evidence->verdicts[i] = (uint8_t)run->verdict;
        evidence->failed += run->verdict == VERDICT_FAILED;
        evidence->passed += run->verdict == VERDICT_PASSED;
    }
    evidence->ef = tally(evidence, VERDICT_FAILED, earlier);
    evidence->ep = tally(evidence, VERDICT_PASSED, earlier);
    return evidence;
}

Evidence *evidence_without(const Evidence *evidence, const uint32_t *runs, size_t count) {
    g_autofree uint64_t *excluded = bitset_new(evidence->spectrum->runs.count);
    for (size_t run = 0; run < evidence->spectrum->runs.count; run++)
        if (evidence->verdicts[run] == VERDICT_UNKNOWN)
            bitset_add(excluded, run);
    for (size_t i = 0; i < count; i++)
        bitset_add(excluded, runs[i]);
    return evidence_new(evidence->spectrum, excluded, evidence);
}

Evidence *evidence_ref(Evidence *evidence) {
    return g_atomic_rc_box_acquire(evidence);
}

static void evidence_clear(void *data) {
    Evidence *evidence = data;
    g_free(evidence->verdicts);
    g_free(evidence->ef);
    g_free(evidence->ep);
    made_free(evidence->made);
    memo_clear(&evidence->clues[0]);
    memo_clear(&evidence->clues[1]);
    memo_clear(&evidence->past);
    memo_clear(&evidence->gat);
    memo_clear(&evidence->graph);
}

void evidence_unref(Evidence *evidence) {
    if (evidence)
        g_atomic_rc_box_release_full(evidence, evidence_clear);
}

index_vec evidence_runs(const Evidence *evidence, enum verdict verdict) {
    index_vec runs = {0};
    for (uint32_t run = 0; run < evidence->spectrum->runs.count; run++)
        if (evidence->verdicts[run] != VERDICT_UNKNOWN &&
            (verdict == VERDICT_UNKNOWN || evidence->verdicts[run] == verdict))
            VEC_PUSH(&runs, run);
    return runs;
}

index_vec evidence_sample(const Evidence *evidence, enum verdict verdict, size_t most) {
    index_vec runs = evidence_runs(evidence, verdict);
    for (size_t i = 0; runs.count > most && i < most; i++)
        runs.items[i] = runs.items[i * runs.count / most];
    runs.count = MIN(runs.count, most);
    return runs;
}

uint32_t *evidence_count_layer(const Evidence *evidence, enum layer layer, enum verdict verdict) {
    uint32_t *counts = g_new0(uint32_t, evidence->spectrum->elements[layer].count + 1);
    count_runs(evidence->spectrum, layer, verdict, evidence->verdicts, NULL, counts, true);
    return counts;
}

static void *build_graph(void *context, struct progress *progress, GError **error) {
    const Evidence *evidence = context;
    return program_graph(evidence->setting.program, evidence->ef, evidence->ep, progress, error);
}

const Graph *evidence_graph(const Evidence *evidence, struct progress *progress, GError **error) {
    return memo_get(&evidence->graph, build_graph, (GDestroyNotify)graph_free, evidence, progress,
                    error);
}

struct counts evidence_counts(const Evidence *evidence, uint32_t element) {
    struct counts counts = {
        .ef = evidence->ef[element],
        .ep = evidence->ep[element],
        .nf = evidence->failed - evidence->ef[element],
        .np = evidence->passed - evidence->ep[element],
        .failed = evidence->failed,
        .passed = evidence->passed,
    };
    const MadeRows *made = evidence->made;
    if (made) {
        counts.ef += made->ef[made->classes.of[element]];
        counts.nf += made->nf[made->classes.of[element]];
        counts.failed += made->count;
    }
    return counts;
}
