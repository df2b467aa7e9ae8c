// `smv faults`: how often the heatmap finds a seeded fault, beside chance.
#include "analysis/seeding.h"
#include "src/console.h"
#include "src/json.h"
#include "src/smv.h"
#include "src/table.h"

enum {
    USUAL_FAULTS = 10,
    TOP = 5,
};

struct tally {
    double faults, first, found, chance, lines;
};

static void *seed(void *seeding, struct progress *progress, GError **error) {
    return seeding_run(seeding, progress, error) ? seeding : NULL;
}

static struct tally count_family(const seeded_vec *faults, const char *family) {
    struct tally tally = {0};
    VEC_EACH(fault, faults)
        if (!family || strcmp(fault->file->family, family) == 0) {
            tally.faults++;
            tally.first += outcome_top(&fault->outcome, 1);
            tally.found += outcome_top(&fault->outcome, TOP);
            tally.chance += (double)TOP / fault->outcome.elements;
            tally.lines += fault->outcome.elements;
        }
    return tally;
}

static void add_row(struct table *table, const char *name, struct tally tally) {
    table_add(table, "%s", name);
    table_add(table, "%.0f", tally.faults);
    table_add(table, "%.0f", tally.lines / tally.faults);
    table_add(table, "%.0f%%", 100 * tally.first / tally.faults);
    table_add(table, "%.0f%%", 100 * tally.found / tally.faults);
    table_add(table, "%.0f%%", 100 * tally.chance / tally.faults);
}

static void print_table(const seeded_vec *faults) {
    struct table table = {"lrrrrr", NULL};
    table_add_headings(&table, "family faults lines top-1 top-5 chance");
    g_auto(Names) families = {0};
    VEC_EACH(fault, faults)
        names_add(&families, fault->file->family);
    VEC_EACH(family, &families.strings)
        add_row(&table, *family, count_family(faults, *family));
    add_row(&table, "all", count_family(faults, NULL));
    table_write(&table, stdout);
}

static void write_json(const seeded_vec *faults) {
    struct tally tally = count_family(faults, NULL);
    struct json json = {.out = stdout};
    json_open(&json, NULL, '{');
    json_number(&json, "top1", tally.first / tally.faults);
    json_number(&json, "top5", tally.found / tally.faults);
    json_number(&json, "chance", tally.chance / tally.faults);
    json_open(&json, "faults", '[');
    VEC_EACH(fault, faults) {
        json_open(&json, NULL, '{');
        json_string(&json, "file", fault->file->path);
        json_number(&json, "line", fault->line);
        json_number(&json, "rank", fault->outcome.rank);
        json_number(&json, "elements", fault->outcome.elements);
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_close(&json, '}');
}

bool smv_faults(struct smv_work *work, GError **error) {
    g_auto(model_file_vec) files = {0};
    struct seeding seeding = {&files, .most = USUAL_FAULTS, .seed = work->seed,
                              .omits = work->options->omissions};
    bool ok = options_method(work->options, &seeding.method, error) &&
              option_number("--mutants", work->options->mutants, 1, &seeding.most, error) &&
              model_files_find(&files, work->paths, error) &&
              console_follow_to_the_end(seed, &seeding, error) &&
              (seeding.faults.count > 0 ||
               fail(error, "no seeded fault broke a specification. Name models of ten lines or "
                           "more, with specifications that hold."));
    if (ok)
        (work->as_json ? write_json : print_table)(&seeding.faults);
    VEC_FREE(&seeding.faults);
    return ok;
}
