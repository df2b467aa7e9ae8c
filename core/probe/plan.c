#include "probe/plan.h"

#include "base/files.h"
#include "base/json.h"
#include "base/random.h"
#include "probe/findings.h"
#include "probe/sites.h"

enum {
    MOST_FAILING_ORIGINS = 6,
    MOST_PASSING_ORIGINS = 40, // for a line
};

void plan_fill(Plan *plan, const Spectrum *spectrum, const uint8_t *verdicts,
               const index_vec *lines) {
    g_auto(index_vec) runs = {0};
    for (uint32_t run = 0; run < spectrum->runs.count; run++)
        if (spectrum->runs.items[run].origin)
            VEC_PUSH(&runs, run);
    random_shuffle(&(struct random){0}, runs.items, runs.count);
    VEC_EACH(run, &runs)
        if (verdicts[*run] == VERDICT_FAILED && plan->failures.count < MOST_FAILING_ORIGINS &&
            names_add(&plan->origins, spectrum->runs.items[*run].origin) == plan->failures.count)
            VEC_PUSH(&plan->failures, 0);
    g_auto(Names) failing = {0};
    VEC_EACH(run, &spectrum->runs) {
        if (run->verdict != VERDICT_FAILED || !run->origin)
            continue;
        names_add(&failing, run->origin);
        if (names_find(&plan->origins, run->origin) != NONE)
            plan->failures.items[names_find(&plan->origins, run->origin)]++;
    }
    VEC_EACH(line, lines) {
        const struct element *element = spectrum_line(spectrum, *line);
        if (!probe_rules_of(spectrum_path(spectrum, element->file)) ||
            plan->targets.count == MOST_PROBED_LINES)
            continue;
        struct target target = {
            g_strdup(spectrum_path(spectrum, element->file)), element->line, {0}};
        for (size_t i = 0; i < runs.count && target.passing.count < MOST_PASSING_ORIGINS; i++) {
            const struct run *run = &spectrum->runs.items[runs.items[i]];
            if (verdicts[runs.items[i]] != VERDICT_PASSED ||
                !row_has(&run->rows[LAYER_LINE], *line) ||
                names_find(&failing, run->origin) != NONE)
                continue;
            uint32_t origin = names_add(&plan->origins, run->origin);
            if (!indices_have(&target.passing, origin))
                VEC_PUSH(&target.passing, origin);
        }
        VEC_PUSH(&plan->targets, target);
    }
}

static void add_indices(cJSON *object, const char *key, const index_vec *indices) {
    cJSON *array = cJSON_AddArrayToObject(object, key);
    VEC_EACH(index, indices)
        cJSON_AddItemToArray(array, cJSON_CreateNumber(*index));
}

static index_vec read_indices(const cJSON *object, const char *key) {
    index_vec indices = {0};
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_member(object, key))
        VEC_PUSH(&indices, (uint32_t)item->valueint);
    return indices;
}

bool plan_write(const Plan *plan, const char *path, GError **error) {
    g_autoptr(cJSON) object = recipe_to_json(&plan->recipe);
    cJSON_AddStringToObject(object, "root", plan->root);
    cJSON_AddNumberToObject(object, "budget", plan->budget);
    cJSON_AddItemToObject(object, "origins",
                          cJSON_CreateStringArray((const char *const *)plan->origins.strings.items,
                                                  (int)plan->origins.strings.count));
    add_indices(object, "failures", &plan->failures);
    cJSON *targets = cJSON_AddArrayToObject(object, "targets");
    VEC_EACH(target, &plan->targets) {
        cJSON *item = cJSON_CreateObject();
        cJSON_AddStringToObject(item, "path", target->path);
        cJSON_AddNumberToObject(item, "line", target->line);
        add_indices(item, "passing", &target->passing);
        cJSON_AddItemToArray(targets, item);
    }
    g_autofree char *text = cJSON_PrintUnformatted(object);
    return file_put(path, text, strlen(text), 0600, error);
}

bool plan_read(Plan *plan, const char *path, GError **error) {
    g_autoptr(cJSON) object = json_read(path);
    if (!json_text(object, "root") || !recipe_from_json(&plan->recipe, object))
        return fail(error, "%s: is not a plan for probes. Run `hotline probe`.", path);
    plan->root = g_strdup(json_text(object, "root"));
    plan->budget = json_number_or(object, "budget", 0);
    g_auto(GStrv) origins = json_words(json_member(object, "origins"));
    for (char **origin = origins; *origin; origin++)
        names_add(&plan->origins, *origin);
    plan->failures = read_indices(object, "failures");
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_member(object, "targets"))
        VEC_PUSH(&plan->targets, (struct target){g_strdup(json_text(item, "path")),
                                                 (uint32_t)json_number_or(item, "line", 0),
                                                 read_indices(item, "passing")});
    return true;
}

void plan_clear(Plan *plan) {
    g_free(plan->root);
    recipe_clear(&plan->recipe);
    names_clear(&plan->origins);
    VEC_FREE(&plan->failures);
    VEC_EACH(target, &plan->targets) {
        g_free(target->path);
        VEC_FREE(&target->passing);
    }
    VEC_FREE(&plan->targets);
}
