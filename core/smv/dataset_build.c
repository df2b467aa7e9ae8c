// Labels the given models, and adds negated, mutated and generated ones.
#include "smv/dataset.h"

#include "base/parallel.h"
#include "base/text.h"
#include "smv/generation.h"
#include "smv/mutation.h"
#include "smv/settling.h"

enum {
    LONGEST_MUTATED = 2000, // lexemes
    SITES_FOR_A_MUTANT = 2,
    SPECS_OF_A_MUTANT = 2,
    GENERATED_FAMILIES = 10,
};

static const double NUSMV_SECONDS = 20, SEARCH_SECONDS = 0.5, QUICK_SEARCH_SECONDS = 0.01;

// Each share is filled on a thread of its own, and they are joined in order.
struct share {
    Dataset rows;
    GPtrArray *warnings;
    index_vec given; // the rows of one design
};

struct building {
    Dataset *dataset;
    const model_file_vec *files;
    struct dataset_plan plan;
    struct progress *progress;
    struct share *shares;
};

static void add_example(Dataset *rows, const Design *design, const ruling_vec *rulings,
                        size_t number, struct example example) {
    const struct ruling *ruling = &rulings->items[number];
    g_autofree char *spec = spec_text(design, &design->specs.items[number], false);
    g_autofree char *trace =
        ruling->outcome == OUTCOME_CONFIRMED ? trace_text(&ruling->trace, design) : g_strdup("");
    example.spec = spec;
    example.counterexample = trace;
    example.is_false = ruling->verdict == TRUTH_FALSE;
    if (ruling->verdict != TRUTH_UNKNOWN)
        dataset_add(rows, example);
}

static void read_given(size_t index, void *context) {
    const struct building *building = context;
    const struct model_file *file = &building->files->items[index];
    struct share *share = &building->shares[index];
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) remarks = strings_new();
    g_autoptr(Design) design =
        progress_advance(building->progress, 1, &error) ? design_read(file->path, &error) : NULL;
    g_auto(ruling_vec) rulings = {0};
    struct settling settling = {(char *[]){file->output, NULL}, NUSMV_SECONDS, SEARCH_SECONDS,
                                building->plan.seed, .warnings = remarks};
    if (!design || !design_settle(design, &settling, &rulings, &error)) {
        warn(share->warnings, "Left out: %s", error->message);
        return;
    }
    g_autofree char *text = design_text(design);
    for (size_t i = 0; i < rulings.count; i++) {
        add_example(&share->rows, design, &rulings, i,
                    (struct example){text, .family = file->family});
        if (rulings.items[i].verdict == TRUTH_UNKNOWN)
            warn(share->warnings,
                 "Left out: %s:%u: has no verdict. Save NuSMV's output beside the model.",
                 file->path, design->specs.items[i].line);
    }
}

// Labels the specifications on the text, and adds them as rows like `example`.
static void add_searched(Dataset *rows, char *const *specs, size_t count, double seconds,
                         struct example example) {
    g_autoptr(Design) design = count > 0 ? design_new("", example.design, NULL) : NULL;
    bool ok = design != NULL;
    for (size_t i = 0; ok && i < count; i++)
        ok = design_add_spec(design, specs[i], NULL);
    g_auto(ruling_vec) rulings = {0};
    ok = ok && design_settle(design, &(struct settling){.search_seconds = seconds}, &rulings, NULL);
    for (size_t i = 0; ok && i < rulings.count; i++)
        add_example(rows, design, &rulings, i, example);
}

static void add_mutants(const struct building *building, struct share *share, const Design *design,
                        struct example example, struct random *random) {
    g_auto(index_vec) sites =
        design->syntax.lexemes.count <= LONGEST_MUTATED && design->specs.count > 0
            ? mutation_sites(design, false)
            : (index_vec){0};
    random_shuffle(random, sites.items, sites.count);
    for (size_t i = 0; i < MIN(building->plan.mutants, sites.count / SITES_FOR_A_MUTANT); i++) {
        g_autofree char *text = mutate(design, sites.items[i], random);
        g_autoptr(GPtrArray) specs = strings_new();
        size_t first = random_below(random, design->specs.count);
        for (size_t spec = 0; spec < 2 * MIN(design->specs.count, SPECS_OF_A_MUTANT); spec++)
            g_ptr_array_add(
                specs,
                spec_text(design, &design->specs.items[(first + spec / 2) % design->specs.count],
                          spec % 2));
        example.design = text;
        example.origin = ORIGIN_MUTATED;
        add_searched(&share->rows, (char **)specs->pdata, specs->len, QUICK_SEARCH_SECONDS,
                     example);
    }
}

// The negation of each specification is labelled anew, since both may be false.
static void vary_design(size_t index, void *context) {
    const struct building *building = context;
    struct share *share = &building->shares[index];
    struct example *examples = building->dataset->examples.items;
    struct example like = examples[share->given.items[0]];
    g_autoptr(Design) design =
        progress_advance(building->progress, 1, NULL) ? design_new("", like.design, NULL) : NULL;
    g_auto(Names) known = {0};
    g_autoptr(GPtrArray) missing = strings_new();
    VEC_EACH(row, &share->given)
        names_add(&known, examples[*row].spec);
    // A model's own specification is shorter than its negation, and so comes first.
    for (size_t i = 0; design && i < share->given.count; i++) {
        if (examples[share->given.items[i]].origin != ORIGIN_GIVEN ||
            !design_add_spec(design, examples[share->given.items[i]].spec, NULL))
            continue;
        g_autofree char *negation = spec_text(design, VEC_LAST(&design->specs), true);
        uint32_t place = names_find(&known, negation);
        if (place == NONE)
            g_ptr_array_add(missing, g_steal_pointer(&negation));
        else
            examples[share->given.items[place]].origin = ORIGIN_NEGATED;
    }
    like.origin = ORIGIN_NEGATED;
    add_searched(&share->rows, (char **)missing->pdata, missing->len, SEARCH_SECONDS, like);
    if (design)
        add_mutants(building, share, design, like,
                    &(struct random){building->plan.seed + (index << 32)});
}

// People mostly write specifications that hold, so most of those that do not are dropped.
static void generate(size_t index, void *context) {
    const struct building *building = context;
    struct random random = {~(building->plan.seed + (index << 32))};
    g_autofree char *source = generate_model(&random);
    g_autoptr(Design) design = design_new("", source, NULL);
    g_auto(ruling_vec) rulings = {0};
    if (!progress_advance(building->progress, 1, NULL) || !design ||
        !design_settle(design, &(struct settling){.search_seconds = QUICK_SEARCH_SECONDS}, &rulings,
                       NULL))
        return;
    g_autofree char *text = design_text(design);
    g_autofree char *family = g_strdup_printf("generated-%zu", index % GENERATED_FAMILIES);
    g_autoptr(GPtrArray) specs = strings_new();
    for (size_t i = 0; i < rulings.count; i++)
        if (rulings.items[i].verdict == TRUTH_TRUE || random_below(&random, 3) == 0)
            g_ptr_array_add(specs,
                            spec_text(design, &design->specs.items[i], random_below(&random, 2)));
    add_searched(&building->shares[index].rows, (char **)specs->pdata, specs->len,
                 QUICK_SEARCH_SECONDS,
                 (struct example){text, .family = family, .origin = ORIGIN_GENERATED});
}

static void work_in_shares(struct building *building, const char *stage, size_t count,
                           void (*work)(size_t, void *), GPtrArray *warnings) {
    struct share *shares = building->shares =
        building->shares ? building->shares : g_new0(struct share, count + 1);
    for (size_t i = 0; i < count; i++)
        shares[i].warnings = strings_new();
    progress_begin(building->progress, stage, count);
    parallel_for(count, work, building);
    for (size_t i = 0; i < count; i++) {
        VEC_EACH(example, &shares[i].rows.examples)
            dataset_add(building->dataset, *example);
        dataset_clear(&shares[i].rows);
        VEC_FREE(&shares[i].given);
        g_ptr_array_extend_and_steal(warnings, shares[i].warnings);
    }
    g_clear_pointer(&building->shares, g_free);
}

static int compare_lengths(const void *first, const void *second, void *dataset) {
    const struct example *examples = ((Dataset *)dataset)->examples.items;
    return ORDER(strlen(examples[*(const uint32_t *)first].spec),
                 strlen(examples[*(const uint32_t *)second].spec));
}

// Drops rows that repeat, and keeps a design in the family in which it first stands.
static size_t group_by_design(struct building *building) {
    Dataset *dataset = building->dataset;
    g_auto(Tuples) designs = {.width = 1};
    g_auto(Tuples) pairs = {.width = 2};
    building->shares = g_new0(struct share, dataset->examples.count + 1);
    VEC_EACH(example, &dataset->examples) {
        uint64_t pair[] = {(uintptr_t)example->design, (uintptr_t)example->spec};
        uint32_t row = pairs.count;
        if (tuples_add(&pairs, pair) != row)
            continue;
        index_vec *given = &building->shares[tuples_add(&designs, pair)].given;
        dataset->examples.items[row] = *example;
        if (given->items)
            dataset->examples.items[row].family = dataset->examples.items[given->items[0]].family;
        VEC_PUSH(given, row);
    }
    dataset->examples.count = pairs.count;
    for (uint32_t i = 0; i < designs.count; i++)
        g_qsort_with_data(building->shares[i].given.items, (int)building->shares[i].given.count,
                          sizeof(uint32_t), compare_lengths, dataset);
    return designs.count;
}

static void hold_out(Dataset *dataset, bool of_generated, struct dataset_plan plan) {
    g_auto(Names) families = {0};
    g_auto(index_vec) places = {0};
    VEC_EACH(example, &dataset->examples)
        if ((example->origin == ORIGIN_GENERATED) == of_generated &&
            names_add(&families, example->family) == places.count)
            VEC_PUSH(&places, (uint32_t)places.count);
    random_shuffle(&(struct random){plan.seed}, places.items, places.count);
    VEC_EACH(example, &dataset->examples)
        if ((example->origin == ORIGIN_GENERATED) == of_generated && places.items)
            example->is_held_out = places.items[names_find(&families, example->family)] <
                                   (places.count * plan.held_out + 50) / 100;
}

bool dataset_build(Dataset *dataset, const model_file_vec *files, struct dataset_plan plan,
                   GPtrArray *warnings, struct progress *progress, GError **error) {
    struct building building = {dataset, files, plan, progress, NULL};
    work_in_shares(&building, "Labelling the models", files->count, read_given, warnings);
    work_in_shares(&building, "Negating and mutating", group_by_design(&building), vary_design,
                   warnings);
    work_in_shares(&building, "Generating models", plan.generated, generate, warnings);
    hold_out(dataset, false, plan);
    hold_out(dataset, true, plan);
    return progress_advance(progress, 0, error);
}
