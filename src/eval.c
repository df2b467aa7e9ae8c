#include "src/eval.h"

#include "src/command.h"
#include "src/console.h"

struct request {
    struct evaluation evaluation;
    char *const *corpora;
};

static void *evaluate(void *context, struct progress *progress, GError **error) {
    struct request *request = context;
    return evaluation_run(&request->evaluation, request->corpora, progress, error) ? request : NULL;
}

typedef VEC(struct method) method_vec;

// Each ranker with each augmenter.
static bool choose_methods(const struct options *options, method_vec *methods, GError **error) {
    g_auto(GStrv) rankers =
        g_strsplit(options->by && *options->by ? options->by : RANKERS[0].name, ",", -1);
    g_auto(GStrv) augmenters = g_strsplit(options->augment ? options->augment : "", ",", -1);
    for (char **ranker = rankers; *ranker; ranker++) {
        struct method method;
        if (!method_parse(g_strstrip(*ranker), &method, error))
            return false;
        if (!*augmenters)
            VEC_PUSH(methods, method);
        for (char **augmenter = augmenters; *augmenter; augmenter++) {
            if (!(method.augmenter = augmenter_named(g_strstrip(*augmenter), error)))
                return false;
            VEC_PUSH(methods, method);
        }
    }
    return true;
}

static bool run_eval(const struct options *options, GError **error) {
    method_vec methods = {0};
    bool ok = choose_methods(options, &methods, error);
    struct request request = {.evaluation = {.methods = methods.items,
                                             .method_count = methods.count,
                                             .sources = options->sources,
                                             .with_subgraphs = options->subgraphs,
                                             .seed = options_for_analysis(options).seed},
                              .corpora = options->arguments};
    size_t as_json = 0;
    ok =
        ok && options_level(options, &request.evaluation.level, error) &&
        option_number("--failing", options->failing, 1, &request.evaluation.least_failing, error) &&
        option_choose("--format", options->format, (const char *[]){"text", "json", NULL}, &as_json,
                      error) &&
        (options->arguments ||
         fail_as(error, ERROR_USAGE, "eval needs a corpus: a folder of bugs")) &&
        console_follow(evaluate, &request, error);
    if (ok) {
        VEC_EACH(bug, &request.evaluation.bugs)
            console_warn(bug->warnings);
        (as_json ? eval_write_json : eval_write_text)(&request.evaluation);
    }
    evaluation_clear(&request.evaluation);
    VEC_FREE(&methods);
    return ok;
}

const struct command eval_command = {
    .name = "eval",
    .usage = "CORPUS... [--by A,B,...] [--augment A,B,...] [--format text|json]",
    .summary = "Measure rankers on bugs whose faults are known.",
    .options = "by augment level failing sources subgraphs format",
    .run = run_eval,
};
