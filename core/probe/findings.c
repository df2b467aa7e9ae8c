#include "probe/findings.h"

#include "base/json.h"
#include "base/text.h"
#include "spectrum/store.h"

static const char TOPIC[] = "probes";

void finding_clear(struct finding *finding) {
    g_free(finding->path);
    g_free(finding->what);
    g_free(finding->before);
    g_free(finding->after);
    *finding = (struct finding){0};
}

void findings_clear(finding_vec *findings) {
    VEC_EACH(finding, findings)
        finding_clear(finding);
    VEC_FREE(findings);
}

double finding_strength(const struct finding *finding) {
    double spared = 1 - finding->broken / (finding->passing + 1.0);
    return (double)finding->cured / MAX(finding->failing, 1) * spared *
           (finding->broken || !finding->after ? 0.5 : 1);
}

char *finding_describe(const struct finding *finding) {
    if (finding->cured == 0)
        return g_strdup_printf("No failing test passed with %s%u small change%s here.",
                               finding->tried > 1 ? "any of " : "", finding->tried,
                               plural(finding->tried));
    GString *text = g_string_new(finding->what);
    if (finding->failing == 1)
        g_string_append(text, " makes the failing test pass");
    else
        g_string_append_printf(text, " makes %u of %u failing tests pass", finding->cured,
                               finding->failing);
    if (finding->broken > 0)
        g_string_append_printf(text, " but breaks %u of %u others", finding->broken,
                               finding->passing);
    else if (finding->passing > 0)
        g_string_append_printf(text, " and breaks none of %u other%s", finding->passing,
                               plural(finding->passing));
    return g_string_free(g_string_append_c(text, '.'), false);
}

char *finding_write(const struct finding *finding) {
    g_autoptr(cJSON) object = cJSON_CreateObject();
    cJSON_AddStringToObject(object, "file", finding->path);
    cJSON_AddNumberToObject(object, "line", finding->line);
    cJSON_AddNumberToObject(object, "tried", finding->tried);
    cJSON_AddNumberToObject(object, "cured", finding->cured);
    cJSON_AddNumberToObject(object, "failing", finding->failing);
    cJSON_AddNumberToObject(object, "broken", finding->broken);
    cJSON_AddNumberToObject(object, "passing", finding->passing);
    cJSON_AddStringToObject(object, "change", finding->what);
    cJSON_AddStringToObject(object, "before", finding->before);
    cJSON_AddStringToObject(object, "after", finding->after);
    return cJSON_PrintUnformatted(object);
}

static uint32_t count_of(const cJSON *object, const char *key) {
    return (uint32_t)CLAMP(json_number_or(object, key, 0), 0, INT32_MAX);
}

bool findings_read(finding_vec *findings, const char *text) {
    g_autoptr(cJSON) object = cJSON_Parse(text);
    const char *path = json_text(object, "file");
    if (!path)
        return false;
    bool has_cure = json_text(object, "change") && json_text(object, "before");
    struct finding finding = {
        .path = g_strdup(path),
        .line = count_of(object, "line"),
        .tried = count_of(object, "tried"),
        .cured = has_cure ? MIN(count_of(object, "cured"), count_of(object, "failing")) : 0,
        .failing = count_of(object, "failing"),
        .broken = MIN(count_of(object, "broken"), count_of(object, "passing")),
        .passing = count_of(object, "passing"),
        .what = g_strdup(json_text(object, "change")),
        .before = g_strdup(json_text(object, "before")),
        .after = g_strdup(json_text(object, "after"))};
    VEC_EACH(known, findings)
        if (known->line == finding.line && strcmp(known->path, path) == 0) {
            finding_clear(known);
            *known = finding;
            return true;
        }
    VEC_PUSH(findings, finding);
    return true;
}

finding_vec findings_load(const char *root, const char *fingerprint) {
    finding_vec findings = {0};
    g_autoptr(GPtrArray) stored = root && fingerprint ? store_list(root, TOPIC, NULL) : NULL;
    for (unsigned i = 1; stored && i < MIN(stored->len, MOST_PROBED_LINES + 1U) &&
                         strcmp(stored->pdata[0], fingerprint) == 0;
         i++)
        findings_read(&findings, stored->pdata[i]);
    return findings;
}

bool findings_save(const finding_vec *findings, const char *root, const char *fingerprint,
                   GError **error) {
    g_autoptr(GPtrArray) texts = strings_new();
    g_ptr_array_add(texts, g_strdup(fingerprint));
    VEC_EACH(finding, findings)
        g_ptr_array_add(texts, finding_write(finding));
    g_ptr_array_add(texts, NULL);
    return store_change(root, TOPIC, STORE_REPLACE, (char **)texts->pdata, error);
}
