// Each bug is measured with weights fitted on the other projects. A bug's project is its name up to
// the last hyphen, without digits at its end.
#include "analysis/evaluate.h"
#include "base/files.h"
#include "base/parallel.h"
#include "base/text.h"
#include "src/command.h"
#include "src/console.h"
#include "src/table.h"

struct fitting {
    struct evaluation evaluation;
    char *const *corpora;
    Names projects, omissions; // the first omission is none
    index_vec project_of;      // each bug
    struct outcome *outcomes;  // by omission and bug
    float weights[CLUE_COUNT];
    struct progress *progress;
};

static void fit_without(const struct fitting *fitting, uint32_t project, const char *kinds,
                        float weights[CLUE_COUNT]) {
    g_autoptr(GPtrArray) examples = g_ptr_array_new();
    for (size_t bug = 0; bug < fitting->project_of.count; bug++)
        if (fitting->project_of.items[bug] != project)
            g_ptr_array_add(examples, &fitting->evaluation.bugs.items[bug].example);
    fit_weights((const struct example *const *)examples->pdata, examples->len, kinds, weights);
}

static void measure_fold(size_t fold, void *context) {
    const struct fitting *fitting = context;
    size_t omission = fold / fitting->projects.strings.count;
    uint32_t project = (uint32_t)(fold % fitting->projects.strings.count);
    float weights[CLUE_COUNT];
    fit_without(fitting, project, fitting->omissions.strings.items[omission], weights);
    for (size_t bug = 0; bug < fitting->project_of.count; bug++)
        if (fitting->project_of.items[bug] == project)
            fitting->outcomes[omission * fitting->project_of.count + bug] =
                example_outcome(&fitting->evaluation.bugs.items[bug].example, weights);
    progress_advance(fitting->progress, 1, NULL);
}

static void *fit(void *context, struct progress *progress, GError **error) {
    struct fitting *fitting = context;
    if (!evaluation_run(&fitting->evaluation, fitting->corpora, progress, error))
        return NULL;
    VEC_EACH(bug, &fitting->evaluation.bugs) {
        const char *end =
            strrchr(bug->name, '-') ? strrchr(bug->name, '-') : strchr(bug->name, '\0');
        while (end > bug->name && g_ascii_isdigit(end[-1]))
            end--;
        g_autofree char *project = g_strndup(bug->name, (size_t)(end - bug->name));
        VEC_PUSH(&fitting->project_of, names_add(&fitting->projects, project));
    }
    size_t folds = fitting->omissions.strings.count * fitting->projects.strings.count;
    fitting->outcomes =
        g_new0(struct outcome, fitting->omissions.strings.count * fitting->project_of.count + 1);
    progress_begin(fitting->progress = progress, "Fitting", folds);
    parallel_for(folds, measure_fold, fitting);
    fit_without(fitting, NONE, "", fitting->weights);
    return fitting;
}

static void add_row(struct table *table, const char *group, const char *method, const char *kind,
                    struct summary summary) {
    table_add(table, "%s", group);
    table_add(table, "%zu", summary.bugs);
    table_add(table, "%s%s", method, kind);
    double figures[] = {summary.top[0],    summary.top[1],      summary.top[2],
                        summary.mean_rank, summary.median_rank, summary.geometric_mean_rank};
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++)
        table_add(table, "%.1f", figures[i]);
}

static void write_table(const struct fitting *fitting) {
    const struct evaluation *evaluation = &fitting->evaluation;
    struct table table = {.alignment = "lrlrrrrrr"};
    table_add_headings(&table, "group bugs ranker Top-1 Top-3 Top-5 MFR median geomean");
    for (uint32_t group = 0; group < evaluation_count_groups(evaluation); group++) {
        const char *name = evaluation_group_name(evaluation, group);
        add_row(&table, name, "ochiai", "", evaluation_summary(evaluation, group, 0));
        for (size_t omission = 0; omission < fitting->omissions.strings.count; omission++) {
            g_autofree struct outcome *outcomes =
                g_new0(struct outcome, evaluation->bugs.count + 1);
            size_t count = 0;
            for (size_t bug = 0; bug < evaluation->bugs.count; bug++)
                if (group == evaluation->groups.strings.count ||
                    evaluation->bugs.items[bug].group == group)
                    outcomes[count++] = fitting->outcomes[omission * evaluation->bugs.count + bug];
            add_row(&table, name, omission ? "  without " : "combined",
                    fitting->omissions.strings.items[omission], summarise(outcomes, count));
        }
    }
    table_write(&table, stdout);
}

static void write_weights(FILE *file, const void *weights) {
    for (size_t clue = 0; clue < CLUE_COUNT; clue++)
        fprintf(file, "%s\n  \"%s\": %.2f", clue ? "," : "{", CLUE_NAMES[clue],
                ((const float *)weights)[clue]);
    fputs("\n}\n", file);
}

static bool run_fit(const struct options *options, GError **error) {
    if (!options->arguments)
        return fail_as(error, ERROR_USAGE, "fit needs a corpus: a folder of bugs");
    struct method usual = method_of(FIRST_FORMULA);
    struct fitting fitting = {.evaluation = {.methods = &usual,
                                             .method_count = 1,
                                             .sources = options->sources,
                                             .keeps_clues = true},
                              .corpora = options->arguments};
    names_add(&fitting.omissions, "");
    for (size_t clue = 0; options->ablate && clue < CLUE_COUNT; clue++)
        names_add(&fitting.omissions, CLUE_KINDS[clue]);
    bool ok = console_follow(fit, &fitting, error) &&
              (!options->out || file_write(options->out, write_weights, fitting.weights, error));
    if (ok)
        write_table(&fitting);
    evaluation_clear(&fitting.evaluation);
    names_clear(&fitting.projects);
    names_clear(&fitting.omissions);
    VEC_FREE(&fitting.project_of);
    g_free(fitting.outcomes);
    return ok;
}

const struct command fit_command = {
    .name = "fit",
    .usage = "CORPUS... [--sources DIR] [--ablate] [--out FILE]",
    .summary = "Fit the combined ranker's weights, and measure it on projects left out.",
    .options = "sources ablate out",
    .run = run_fit,
};
