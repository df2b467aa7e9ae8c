// Each method's scores and rankings, and each explanation, worked out when first asked for.
#include "analysis/state.h"

#include "base/job.h"

enum inquiry {
    FOR_SCORES,
    FOR_EXPLANATION,
    FOR_COMMITS
};

// One answer about the present evidence. While it has a job, only that may touch it.
struct scoring {
    struct method method;
    enum inquiry inquiry;
    uint32_t explained; // a line, or NONE
    Evidence *real, *augmented;
    struct job *job;
    void *result; // NULL while it has a job, or if that was cancelled
    Ranking *rankings[LEVEL_COUNT];
};

static void *score(void *context, struct progress *progress, GError **error) {
    struct scoring *scoring = context;
    if (!scoring->augmented &&
        !(scoring->augmented = augment(scoring->method.augmenter, scoring->real, progress, error)))
        return NULL;
    if (scoring->inquiry == FOR_COMMITS)
        return commits_new(&scoring->method, scoring->augmented, progress, error);
    if (scoring->inquiry == FOR_EXPLANATION)
        return explanation_new(scoring->augmented, scoring->explained, progress, error);
    return method_score(&scoring->method, scoring->augmented, progress, error);
}

static void finish(struct scoring *scoring) {
    scoring->result = job_finish(g_steal_pointer(&scoring->job), NULL);
}

static void scoring_free(struct scoring *scoring) {
    if (scoring->job)
        finish(scoring);
    for (int level = 0; level < LEVEL_COUNT; level++)
        ranking_free(scoring->rankings[level]);
    if (scoring->inquiry == FOR_SCORES)
        g_free(scoring->result);
    else if (scoring->inquiry == FOR_COMMITS)
        commits_free(scoring->result);
    else
        explanation_free(scoring->result);
    evidence_unref(scoring->real);
    evidence_unref(scoring->augmented);
    g_free(scoring);
}

void scorings_clear(Analysis *analysis) {
    // One job may be waiting for what another is working out.
    analysis_cancel(analysis);
    VEC_EACH(scoring, &analysis->scorings)
        scoring_free(*scoring);
    VEC_FREE(&analysis->scorings);
    analysis->generation++;
}

uint32_t analysis_generation(const Analysis *analysis) {
    return analysis->generation;
}

static struct scoring *find_scoring(Analysis *analysis, const struct method *method,
                                    enum inquiry inquiry, uint32_t explained,
                                    struct progress *progress) {
    Evidence *augmented = method->augmenter == NO_AUGMENTER ? analysis->evidence : NULL;
    VEC_EACH(known, &analysis->scorings) {
        if (method_equal(&(*known)->method, method) && (*known)->inquiry == inquiry &&
            (*known)->explained == explained)
            return *known;
        if ((*known)->result && (*known)->method.augmenter == method->augmenter)
            augmented = (*known)->augmented;
    }
    struct scoring *scoring = g_new(struct scoring, 1);
    *scoring = (struct scoring){.method = *method,
                                .inquiry = inquiry,
                                .explained = explained,
                                .real = evidence_ref(analysis->evidence),
                                .augmented = augmented ? evidence_ref(augmented) : NULL};
    VEC_PUSH(&analysis->scorings, scoring);
    // Jobs read the functions, so none may be added later.
    if (inquiry != FOR_SCORES || !method->ranker->formula)
        analysis_name_functions(analysis);
    if (analysis->wake < 0 || (augmented && inquiry == FOR_SCORES && method->ranker->formula))
        scoring->result = score(scoring, progress, NULL);
    else
        scoring->job = job_start(score, scoring, analysis->wake);
    return scoring;
}

// The method's own scoring or, until that is there, a simpler one's.
static struct scoring *usable_scoring(Analysis *analysis, const struct method *method) {
    struct scoring *scoring = find_scoring(analysis, method, FOR_SCORES, NONE, NULL);
    if (scoring->result)
        return scoring;
    const struct ranker *ranker = method->ranker;
    struct method plain = method_augmented(method, NO_AUGMENTER);
    VEC_EACH(known, &analysis->scorings)
        if ((*known)->result && (*known)->inquiry == FOR_SCORES &&
            method_equal(&(*known)->method, &plain))
            return *known;
    if (!ranker->formula)
        plain = method_of(ranker->quicker ? ranker->quicker : FIRST_FORMULA);
    return usable_scoring(analysis, &plain);
}

const Ranking *analysis_ranking(Analysis *analysis, const struct method *method, enum level level) {
    struct scoring *scoring = usable_scoring(analysis, method);
    if (scoring->rankings[level])
        return scoring->rankings[level];
    if (level == LEVEL_FUNCTION)
        analysis_name_functions(analysis);
    const index_vec *lines =
        analysis->evidence->failed > 0 ? &analysis->ranked_lines : &(index_vec){0};
    return scoring->rankings[level] =
               ranking_new(analysis->spectrum, scoring->result, lines, level);
}

struct method analysis_method_in_use(Analysis *analysis, const struct method *method) {
    return usable_scoring(analysis, method)->method;
}

const Evidence *analysis_augmented(Analysis *analysis, const struct method *method) {
    return usable_scoring(analysis, method)->augmented;
}

const Explanation *analysis_explanation(Analysis *analysis, const struct augmenter *augmenter,
                                        uint32_t line, struct progress *progress) {
    if (analysis->network)
        return listing_surroundings(analysis->network, line);
    return find_scoring(analysis, &(struct method){.augmenter = augmenter}, FOR_EXPLANATION, line,
                        progress)
        ->result;
}

const Commits *analysis_commits(Analysis *analysis, const struct method *method,
                                struct progress *progress) {
    return find_scoring(analysis, method, FOR_COMMITS, NONE, progress)->result;
}

void scorings_add_reasons(const Analysis *analysis, const Ranking *ranking, uint32_t line,
                          GPtrArray *reasons) {
    VEC_EACH(scoring, &analysis->scorings)
        if ((*scoring)->rankings[ranking->level] == ranking &&
            (*scoring)->method.ranker->add_reasons)
            (*scoring)->method.ranker->add_reasons((*scoring)->augmented, line, reasons);
}

void analysis_work_in_background(Analysis *analysis, int wake) {
    analysis->wake = wake;
}

void analysis_prepare(Analysis *analysis, const struct method *method, struct progress *progress) {
    const char *obstacle = augmenter_obstacle(analysis->evidence);
    if (method->augmenter != NO_AUGMENTER && obstacle)
        warn(analysis->warnings, "%s", obstacle);
    find_scoring(analysis, method, FOR_SCORES, NONE, progress);
}

const struct progress *analysis_progress(const Analysis *analysis, const struct method *method) {
    VEC_EACH(scoring, &analysis->scorings)
        if ((*scoring)->job && (!method || method_equal(&(*scoring)->method, method)))
            return job_progress((*scoring)->job);
    return NULL;
}

bool analysis_collect(Analysis *analysis) {
    bool has_news = false;
    VEC_EACH(scoring, &analysis->scorings)
        if ((*scoring)->job && job_has_ended((*scoring)->job)) {
            finish(*scoring);
            has_news = true;
        }
    return has_news;
}

void analysis_cancel(Analysis *analysis) {
    VEC_EACH(scoring, &analysis->scorings)
        if ((*scoring)->job)
            job_cancel((*scoring)->job);
}

void analysis_retry(Analysis *analysis) {
    size_t kept = 0;
    VEC_EACH(scoring, &analysis->scorings) {
        if ((*scoring)->job || (*scoring)->result)
            analysis->scorings.items[kept++] = *scoring;
        else
            scoring_free(*scoring);
    }
    analysis->scorings.count = kept;
}
