#include "smv/heat.h"

#include "base/bitset.h"
#include "base/text.h"
#include "smv/simulation.h"
#include "spectrum/builder.h"

enum {
    SIMULATIONS = 600,
    LEAST_REACH = 8, // of a simulation, in steps
    MOST_WALKS = 300,
    MOST_VALUES = 8 << 20, // in all walks together
};

static const double SIMULATION_SECONDS = 1;

struct sampling {
    Heat *heat;
    Tuples seen;
    size_t values;
};

static void add_walk(struct sampling *sampling, const Trace *trace, uint32_t spec,
                     bool even_if_seen) {
    uint64_t hash = trace->loops.count > 0 ? trace->loops.items[0] + 1 : 0;
    for (size_t i = 0; i < trace->length * trace->width; i++)
        hash = bits_mix(hash + (uint64_t)trace->rows[i] + 1);
    uint32_t before = sampling->seen.count;
    if ((tuples_add(&sampling->seen, &hash) != before && !even_if_seen) || trace->length == 0)
        return;
    sampling->values += trace->length * trace->width;
    VEC_PUSH(&sampling->heat->walks, (struct excursion){trace_copy(trace, trace->length), spec});
}

// Half of them leave a counterexample part of the way along, and so differ from it in little.
static void add_simulation(struct sampling *sampling, struct random *random, Budget *budget) {
    Heat *heat = sampling->heat;
    const Trace *known = &heat->walks.items[random_below(random, heat->refuted_count)].trace;
    g_auto(Trace) trace =
        trace_copy(known, random_below(random, 2) ? random_below(random, known->length) : 0);
    simulate(&trace, heat->firing.stepper,
             trace.length + 1 + random_below(random, 2 * known->length + LEAST_REACH), random,
             budget);
    size_t first = random_below(random, heat->refuted_count);
    for (size_t i = 0; i < heat->refuted_count; i++) {
        uint32_t spec = heat->walks.items[(first + i) % heat->refuted_count].spec;
        Budget share = budget_share(budget, WORK_IN_A_SECOND / 50);
        bool violates = trace_violates(&trace, heat->design,
                                       &heat->design->specs.items[spec].violation, &share);
        bool is_settled = budget_spend(&share, 0);
        budget_settle(budget, &share);
        if (violates)
            add_walk(sampling, &trace, spec, false);
        if (violates || !is_settled)
            return;
    }
    if (trace_shortest_proof(
            &trace, &heat->design->specs.items[heat->walks.items[first].spec].violation) == 0)
        add_walk(sampling, &trace, NONE, false);
}

static void sample(Heat *heat, const struct settling *settling) {
    struct sampling sampling = {heat, .seen.width = 1};
    for (uint32_t spec = 0; spec < heat->rulings.count; spec++) {
        const struct ruling *ruling = &heat->rulings.items[spec];
        if (ruling->verdict == TRUTH_UNKNOWN)
            warn(settling->warnings,
                 "%s:%u: is not settled: the search found no counterexample, and could not cover "
                 "all states. Add NuSMV's output, or try `hotline smv predict --budget 60`.",
                 design_path(heat->design), heat->design->specs.items[spec].line);
        if (ruling->verdict != TRUTH_FALSE || !ruling->is_path)
            continue;
        add_walk(&sampling, &ruling->trace, spec, true);
    }
    heat->refuted_count = heat->walks.count;
    struct random random = {settling->seed};
    Budget budget = budget_of_work(SIMULATION_SECONDS, settling->progress);
    progress_begin(settling->progress, "Simulating", 0);
    for (int i = 0; heat->refuted_count > 0 && i < SIMULATIONS && heat->walks.count < MOST_WALKS &&
                    sampling.values < MOST_VALUES && budget_spend(&budget, 0);
         i++)
        add_simulation(&sampling, &random, &budget);
    tuples_clear(&sampling.seen);
}

Heat *heat_open(const char *path, const struct settling *settling, GError **error) {
    Heat *heat = g_new0(Heat, 1);
    heat->design = design_read(path, error);
    if (!heat->design || !design_settle(heat->design, settling, &heat->rulings, error) ||
        !design_mark(heat->design, error)) {
        heat_free(heat);
        return NULL;
    }
    design_warn(heat->design, settling->warnings);
    heat->firing = firing_new(heat->design);
    firing_list_dependences(&heat->firing, &heat->dependences);
    sample(heat, settling);
    return heat;
}

void heat_free(Heat *heat) {
    if (!heat)
        return;
    VEC_EACH(walk, &heat->walks)
        trace_clear(&walk->trace);
    VEC_FREE(&heat->walks);
    VEC_FREE(&heat->dependences);
    firing_clear(&heat->firing);
    rulings_clear(&heat->rulings);
    design_free(heat->design);
    g_free(heat);
}

static char *describe_walk(const Heat *heat, const struct excursion *walk) {
    GString *text = g_string_new(NULL);
    if (walk->spec != NONE) {
        const struct spec *spec = &heat->design->specs.items[walk->spec];
        g_autofree char *formula = spec_text(heat->design, spec, false);
        g_string_append_printf(text, "Violates %s, on line %u.\n", formula, spec->line);
    }
    trace_append_text(&walk->trace, heat->design, 1, text);
    return g_string_free(text, false);
}

static void add_run(Heat *heat, Builder *builder, uint32_t number) {
    const struct excursion *walk = &heat->walks.items[number];
    const struct ruling *ruling =
        number < heat->refuted_count ? &heat->rulings.items[walk->spec] : NULL;
    g_autofree char *name =
        !ruling ? g_strdup_printf("simulation %zu", number + 1 - heat->refuted_count)
                : g_strdup_printf("%s %u",
                                  ruling->outcome == OUTCOME_CONFIRMED ? "counterexample"
                                                                       : "path to a violation",
                                  number + 1);
    builder_select_run(builder, name);
    g_auto(index_vec) deeds = {0};
    for (size_t step = 0; step < walk->trace.length; step++) {
        deeds.count = 0;
        firing_list(&heat->firing, &walk->trace, step, &deeds);
        VEC_EACH(deed, &deeds) {
            builder_record(builder, LAYER_LINE, 0, *deed / DEED_COUNT, 0,
                           *deed % DEED_COUNT != DEED_PASSED_OVER);
            builder_record(builder, LAYER_BRANCH, 0, *deed / DEED_COUNT, *deed % DEED_COUNT, true);
        }
    }
    struct run *run = builder_selected_run(builder);
    run->verdict = walk->spec == NONE ? VERDICT_PASSED : VERDICT_FAILED;
    run->output = describe_walk(heat, walk);
}

// A module stands for a function.
Spectrum *heat_spectrum(Heat *heat, const char *name) {
    const Syntax *syntax = &heat->design->syntax;
    g_autoptr(Builder) builder = builder_new();
    builder_file(builder, name);
    VEC_EACH(line, &heat->firing.lines)
        builder_element(builder, LAYER_LINE, 0, *line, 0);
    VEC_EACH(module, &syntax->modules)
        builder_function(builder, 0, syntax_text(syntax, module->name),
                         syntax->lexemes.items[module->name].line, 0);
    for (uint32_t number = 0; number < heat->walks.count; number++)
        add_run(heat, builder, number);
    return builder_finish(builder);
}
