// Which runs count.
#include "analysis/state.h"

const Evidence *analysis_evidence(const Analysis *analysis) {
    return analysis->evidence;
}

size_t analysis_count_runs(const Analysis *analysis, enum verdict verdict) {
    if (verdict == VERDICT_FAILED || verdict == VERDICT_PASSED)
        return verdict == VERDICT_FAILED ? analysis->evidence->failed : analysis->evidence->passed;
    size_t count = 0;
    VEC_EACH(run, &analysis->spectrum->runs)
        count += run->verdict == verdict;
    return count;
}

void evidence_renew(Analysis *analysis) {
    const Spectrum *spectrum = analysis->spectrum;
    g_autofree uint64_t *left_out = bitset_new(spectrum->runs.count);
    g_autofree uint64_t *in_focus = bitset_new(spectrum->runs.count);
    VEC_EACH(run, &analysis->focus)
        bitset_add(in_focus, *run);
    for (uint32_t run = 0; run < spectrum->runs.count; run++) {
        bool is_other_failure = analysis->focus.count > 0 && !bitset_has(in_focus, run) &&
                                spectrum->runs.items[run].verdict == VERDICT_FAILED;
        if (is_other_failure || analysis_is_excluded(analysis, run))
            bitset_add(left_out, run);
    }
    g_autoptr(Evidence) earlier = analysis->evidence;
    analysis->evidence = evidence_new(spectrum, left_out, earlier);
    scorings_clear(analysis);
}

bool analysis_is_excluded(const Analysis *analysis, uint32_t run) {
    return bitset_has(analysis->excluded, run);
}

void analysis_exclude(Analysis *analysis, uint32_t run, bool excluded) {
    (excluded ? bitset_add : bitset_remove)(analysis->excluded, run);
    if (excluded && analysis->focus.count == 1 && analysis->focus.items[0] == run)
        analysis->focus.count = 0;
    evidence_renew(analysis);
}

const index_vec *analysis_focus(const Analysis *analysis) {
    return &analysis->focus;
}

void analysis_set_focus(Analysis *analysis, const uint32_t *runs, size_t count) {
    analysis->focus.count = 0;
    for (size_t i = 0; i < count; i++) {
        VEC_PUSH(&analysis->focus, runs[i]);
        bitset_remove(analysis->excluded, runs[i]);
    }
    evidence_renew(analysis);
}

const fault_vec *analysis_faults(const Analysis *analysis) {
    return &analysis->faults;
}
