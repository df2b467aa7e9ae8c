// Two files of JSON Lines with a sample on each line: users' hidden states, and our own extraction,
// which has a heading and each state's cluster in their place.
#include "base/files.h"
#include "base/json.h"
#include "base/stream.h"
#include "base/text.h"
#include "rnn/extraction.h"

#include <math.h>

#define MARK "hotline_rnn"

static uint32_t small_number(const cJSON *item, uint32_t limit) {
    return cJSON_IsNumber(item) && item->valueint == item->valuedouble && item->valueint >= 0 &&
                   (uint32_t)item->valueint < limit
               ? (uint32_t)item->valueint
               : NONE;
}

// Returns what is wrong with it, or NULL.
static const char *add_sample(Samples *samples, const cJSON *row, size_t steps) {
    const cJSON *label = json_member(row, "label");
    VEC_PUSH(&samples->all,
             (struct sample){.label = small_number(label, MOST_CLASSES),
                             .predicted = small_number(json_member(row, "predicted"), MOST_CLASSES),
                             .is_for_training = g_strcmp0(json_text(row, "split"), "train") == 0});
    struct sample *sample = VEC_LAST(&samples->all);
    if (sample->predicted == NONE || (sample->label == NONE && label && !cJSON_IsNull(label)))
        return "\"predicted\" and \"label\" must be classes, numbered from 0";
    samples->classes = MAX(samples->classes, MAX(sample->predicted + 1, sample->label + 1));
    const cJSON *item = NULL;
    cJSON_ArrayForEach(item, json_member(row, "tokens")) {
        g_autofree char *text =
            cJSON_IsString(item) ? g_strdup(item->valuestring) : cJSON_PrintUnformatted(item);
        VEC_PUSH(&sample->tokens, names_add(&samples->words, text));
    }
    const cJSON *chances = json_member(row, "probabilities");
    sample->confidence =
        (float)(chances ? cJSON_GetNumberValue(cJSON_GetArrayItem(chances, (int)sample->predicted))
                        : json_number_or(row, "confidence", 0));
    sample->positive = (float)(chances ? cJSON_GetNumberValue(cJSON_GetArrayItem(chances, 1))
                                       : json_number_or(row, "positive", sample->predicted == 1));
    if (!(sample->confidence >= 0 && sample->confidence <= 1 && sample->positive >= 0 &&
          sample->positive <= 1))
        return "\"probabilities\" must have a number from 0 to 1 for each class";
    return sample->tokens.count == 0 || sample->tokens.count == steps
               ? NULL
               : "\"tokens\" must have one for each step";
}

static const char *read_states(const cJSON *hidden, Tensor *states) {
    const cJSON *step = NULL;
    states->rows = (size_t)cJSON_GetArraySize(hidden);
    if (!cJSON_IsArray(hidden) || states->rows == 0 || states->rows > MOST_TOKENS)
        return "\"hidden\" must be a list of 1 to 10,000 steps";
    states->columns = states->columns ? states->columns : (size_t)cJSON_GetArraySize(hidden->child);
    cJSON_ArrayForEach(step, hidden)
        if (states->columns == 0 || (size_t)cJSON_GetArraySize(step) != states->columns)
            return "each step of \"hidden\" must be a list of as many numbers as the first";
    float *value = states->values = g_renew(float, states->values, tensor_size(states));
    const cJSON *number = NULL;
    cJSON_ArrayForEach(step, hidden)
        cJSON_ArrayForEach(number, step)
            if (!(fabsf(*value++ = (float)cJSON_GetNumberValue(number)) < 1e15F))
                return "\"hidden\" must hold finite numbers";
    return NULL;
}

bool traces_read(Samples *samples, const char *path, states_seen *seen, void *context,
                 struct progress *progress, GError **error) {
    if (g_file_test(path, G_FILE_TEST_EXISTS) && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail(error, "%s: is read twice, so it must be a file.", path);
    progress_begin(progress, "Reading the traces", 0);
    g_autoptr(Stream) stream = stream_open(path, progress, error);
    bool is_first_pass = samples->all.count == 0;
    Tensor states = {0};
    const char *problem = NULL;
    uint32_t number = 0;
    for (const char *line; stream && !problem && (line = stream_line(stream, NULL));) {
        if (!*text_skip_space(line))
            continue;
        g_autoptr(cJSON) row = cJSON_ParseWithOpts(line, NULL, true);
        problem =
            row ? read_states(json_member(row, "hidden"), &states)
                : "this is not JSON, which has no NaN or infinity. Write an object on each line";
        if (!problem && is_first_pass)
            problem = add_sample(samples, row, states.rows);
        if (!problem && number < samples->all.count)
            seen(number++, &states, context);
    }
    g_free(states.values);
    return stream &&
           (problem ? stream_fail(stream, error, "%s.", problem) : stream_check(stream, error)) &&
           (number > 0 || fail(error, "%s: has no traces. Write an object on each line.", path));
}

static void write_extraction(FILE *file, const void *context) {
    const Extraction *extraction = context;
    const Samples *samples = &extraction->samples;
    fprintf(file, "{\"" MARK "\":1,\"clusters\":%u,\"alpha\":%.17g,\"by_character\":%d}\n",
            extraction->automaton.clusters, extraction->alpha, samples->by_character);
    VEC_EACH(sample, &samples->all) {
        g_autoptr(cJSON) row = cJSON_CreateObject();
        cJSON_AddItemToObject(
            row, "clusters",
            cJSON_CreateIntArray((const int *)sample->clusters.items, (int)sample->clusters.count));
        cJSON *tokens = cJSON_AddArrayToObject(row, "tokens");
        VEC_EACH(token, &sample->tokens)
            cJSON_AddItemToArray(tokens,
                                 cJSON_CreateStringReference(samples->words.strings.items[*token]));
        if (sample->label != NONE)
            cJSON_AddNumberToObject(row, "label", sample->label);
        cJSON_AddNumberToObject(row, "predicted", sample->predicted);
        cJSON_AddNumberToObject(row, "confidence", sample->confidence);
        cJSON_AddNumberToObject(row, "positive", sample->positive);
        cJSON_AddStringToObject(row, "split", sample->is_for_training ? "train" : "test");
        g_autofree char *text = cJSON_PrintUnformatted(row);
        fprintf(file, "%s\n", text);
    }
}

bool extraction_write(const Extraction *extraction, const char *path, GError **error) {
    return file_write(path, write_extraction, extraction, error);
}

bool is_extraction_file(const char *path) {
    g_autoptr(Stream) stream =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? stream_open(path, NULL, NULL) : NULL;
    return stream && g_str_has_prefix(stream_head(stream, &(size_t){0}), "{\"" MARK "\"");
}

bool extraction_read(Extraction *extraction, const char *path, GError **error) {
    g_autoptr(Stream) stream = stream_open(path, NULL, error);
    const char *line = stream ? stream_line(stream, NULL) : NULL;
    g_autoptr(cJSON) heading = cJSON_Parse(line);
    uint32_t clusters = small_number(json_member(heading, "clusters"), MOST_CLUSTERS + 1);
    extraction->alpha = json_number_or(heading, "alpha", 0);
    extraction->samples.by_character = json_number_or(heading, "by_character", 0) != 0;
    bool ok = json_number_or(heading, MARK, 0) == 1 && clusters != NONE && extraction->alpha > 0;
    while (ok && (line = stream_line(stream, NULL))) {
        g_autoptr(cJSON) row = cJSON_Parse(line);
        size_t steps = (size_t)cJSON_GetArraySize(json_member(row, "clusters"));
        ok = steps <= MOST_TOKENS && !add_sample(&extraction->samples, row, steps);
        const cJSON *item = NULL;
        cJSON_ArrayForEach(item, json_member(row, "clusters"))
            if ((ok &= small_number(item, clusters) != NONE))
                VEC_PUSH(&VEC_LAST(&extraction->samples.all)->clusters, (uint32_t)item->valueint);
    }
    if (!stream || !ok || extraction->samples.all.count == 0)
        return stream &&
               stream_fail(stream, error,
                           "is damaged, or from a later Hotline. Run `hotline rnn extract` again.");
    extraction_settle(extraction, clusters);
    return stream_check(stream, error);
}
