#include "src/smv.h"

#include "base/text.h"
#include "repo/repo.h"
#include "spectrum/store.h"
#include "src/command.h"
#include "src/console.h"

static const char *const NAMES[] = {"replay", "predict", "dataset", "train",
                                    "report", "faults",  NULL};

// In the same order.
static const struct action {
    const char *needs;
    unsigned least, most; // paths
    smv_action *run;
} ACTIONS[] = {
    {"MODEL OUTPUT...", 2, NONE, smv_replay},
    {"one MODEL", 1, 1, smv_predict},
    {"models or their folders", 0, NONE, smv_dataset},
    {"at most one DATASET", 0, 1, smv_train},
    {"at most one DATASET", 0, 1, smv_report},
    {"models or their folders", 1, NONE, smv_faults},
};

bool smv_read_predicting(const struct smv_work *work, struct predicting *predicting,
                         GError **error) {
    size_t refuter = 0;
    predicting->seconds = 1;
    predicting->seed = work->seed;
    predicting->folder = work->options->model ? work->options->model : work->folder;
    bool ok = option_choose("--by", work->options->by, REFUTER_NAMES, &refuter, error) &&
              option_seconds("--budget", work->options->budget, &predicting->seconds, error);
    predicting->refuter = (enum refuter)refuter;
    return ok && (!work->options->model ||
                  predictor_load(predicting->predictor, predicting->folder, error));
}

static bool run_smv(const struct options *options, GError **error) {
    size_t choice = 0;
    size_t as_json = 0;
    if (!option_choose("smv", options->arguments ? options->arguments[0] : "", NAMES, &choice,
                       error) ||
        !options->arguments ||
        !option_choose("--format", options->format, (const char *[]){"text", "json", NULL},
                       &as_json, error))
        return false;
    const struct action *action = &ACTIONS[choice];
    unsigned paths = g_strv_length(options->arguments) - 1;
    if (paths < action->least || paths > action->most)
        return fail_as(error, ERROR_USAGE, "smv %s takes %s", NAMES[choice], action->needs);
    g_autofree char *root = repo_find_root(".");
    g_autofree char *folder = store_path(root, SMV_FOLDER);
    g_autoptr(GPtrArray) warnings = strings_new();
    bool ok = action->run(&(struct smv_work){options, options->arguments + 1, root, folder, as_json,
                                             options_for_analysis(options).seed, warnings},
                          error);
    console_warn(warnings);
    return ok;
}

const struct command smv_command = {
    .name = "smv",
    .usage =
        "replay MODEL OUTPUT... | predict MODEL | dataset [MODELS...] |\n"
        "                   train [DATASET] --weights DIR | report [DATASET] | faults MODELS...",
    .summary = "Check, predict and learn the verdicts and counterexamples of NuSMV models.",
    .options = "by budget model weights steps synchronous generated mutants omissions held-out "
               "apart out format",
    .actions = NAMES,
    .run = run_smv,
};
