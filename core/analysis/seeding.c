#include "analysis/seeding.h"

#include "base/files.h"
#include "base/janitor.h"
#include "base/parallel.h"
#include "base/text.h"
#include "base/words.h"
#include "smv/mutation.h"

enum {
    TRIES_FOR_A_FAULT = 6,
    LEAST_LINES = 10, // among fewer, the top five mean little
};

static const double SEARCH_SECONDS = 0.1;

struct sowing {
    const struct seeding *seeding;
    struct progress *progress;
    const char *folder;
    VEC(const struct model_file *) files;
    seeded_vec *faults; // for each of those
};

static bool settle(Design *design, const char *output, ruling_vec *rulings) {
    g_autoptr(GPtrArray) remarks = strings_new();
    struct settling settling = {(char *[]){(char *)output, NULL}, .search_seconds = SEARCH_SECONDS,
                                .warnings = remarks};
    return design && design_settle(design, &settling, rulings, NULL);
}

// The model with only the specifications that hold, on the same lines; NULL without any.
static Design *keep_what_holds(const struct model_file *file) {
    g_autoptr(Design) design = design_read(file->path, NULL);
    g_auto(ruling_vec) rulings = {0};
    if (!settle(design, file->output, &rulings))
        return NULL;
    g_autofree char *text = g_strdup(design->syntax.texts->pdata[0]);
    const struct lexeme *lexemes = design->syntax.lexemes.items;
    VEC_EACH(item, &design->syntax.items)
        for (size_t i = 0; i < rulings.count; i++)
            if (design->specs.items[i].expression == item->value &&
                rulings.items[i].verdict != TRUTH_TRUE)
                for (uint32_t at = lexemes[item->first].start;
                     at < lexemes[item->end - 1].start + lexemes[item->end - 1].length; at++)
                    text[at] = text[at] == '\n' ? '\n' : ' ';
    g_autoptr(Design) kept = design_new(file->path, text, NULL);
    return kept && kept->specs.count > 0 ? g_steal_pointer(&kept) : NULL;
}

static bool breaks_something(const char *text) {
    g_autoptr(Design) design = design_new("", text, NULL);
    g_auto(ruling_vec) rulings = {0};
    bool is_valid = settle(design, NULL, &rulings);
    VEC_EACH(ruling, &rulings)
        if (is_valid && ruling->verdict == TRUTH_FALSE)
            return true;
    return false;
}

// Each mutant is opened as a user would open it.
static void sow(size_t index, void *context) {
    const struct sowing *sowing = context;
    const struct seeding *seeding = sowing->seeding;
    const struct model_file *file = sowing->files.items[index];
    seeded_vec *faults = &sowing->faults[index];
    g_autoptr(Design) design =
        progress_advance(sowing->progress, 1, NULL) ? keep_what_holds(file) : NULL;
    g_auto(index_vec) sites = design ? mutation_sites(design, false) : (index_vec){0};
    g_autofree char *path = g_strdup_printf("%s/%zu.smv", sowing->folder, index);
    struct random random = {seeding->seed + ((uint64_t)g_str_hash(file->family) << 32) +
                            sites.count};
    random_shuffle(&random, sites.items, sites.count);
    for (size_t i = 0, tries = 0;
         i < sites.count && tries < (size_t)TRIES_FOR_A_FAULT * seeding->most &&
         faults->count < seeding->most && progress_advance(sowing->progress, 0, NULL);
         i++) {
        g_autofree char *text = seeding->omits ? mutation_omit(design, sites.items[i])
                                               : mutate(design, sites.items[i], &random);
        tries += text != NULL;
        struct analysis_options options = {.inputs = WORDS(path), .seed = seeding->seed};
        g_autoptr(Analysis) analysis =
            text && breaks_something(text) && file_put(path, text, strlen(text), 0600, NULL)
                ? analysis_open(&options, NULL, NULL)
                : NULL;
        if (!analysis)
            continue;
        struct method method = analysis_suit_method(analysis, seeding->method);
        const Ranking *ranking = analysis_ranking(analysis, &method, LEVEL_LINE);
        if (ranking->count < LEAST_LINES)
            return;
        uint32_t line = design->syntax.lexemes.items[sites.items[i]].line;
        uint32_t element = analysis_line_at(analysis, 0, line);
        VEC_PUSH(faults,
                 (struct seeded_fault){
                     file, line, outcome_of(ranking, &(index_vec){&element, element != NONE, 1})});
    }
}

bool seeding_run(struct seeding *seeding, struct progress *progress, GError **error) {
    g_autofree char *folder = scratch_new(error);
    if (!folder)
        return false;
    g_autofree seeded_vec *faults = g_new0(seeded_vec, seeding->files->count + 1);
    struct sowing sowing = {seeding, progress, folder, .faults = faults};
    g_auto(Names) designs = {0};
    VEC_EACH(file, seeding->files) {
        g_autoptr(Design) design = design_read(file->path, NULL);
        g_autofree char *text = design ? design_text(design) : NULL;
        if (text && names_add(&designs, text) == sowing.files.count)
            VEC_PUSH(&sowing.files, file);
    }
    progress_begin(progress, "Seeding faults", sowing.files.count);
    parallel_for(sowing.files.count, sow, &sowing);
    for (size_t i = 0; i < sowing.files.count; i++) {
        VEC_EACH(fault, &faults[i])
            VEC_PUSH(&seeding->faults, *fault);
        VEC_FREE(&faults[i]);
    }
    VEC_FREE(&sowing.files);
    scratch_remove(folder);
    return progress_advance(progress, 0, error);
}
