// A state dict does not say what its parts are, so they are known by their names' ends and shapes.
#include "base/files.h"
#include "base/stream.h"
#include "base/text.h"
#include "nn/safetensors.h"
#include "rnn/classifier.h"

enum {
    LARGEST_VOCABULARY = 256 << 20 // bytes
};

static Tensor *find(const Model *model, const char *stem, const char *ending) {
    g_autofree char *name = g_strconcat(stem, ending, NULL);
    VEC_EACH(each, &model->parameters)
        if (g_str_has_suffix((*each)->name, name))
            return &(*each)->tensor;
    return NULL;
}

static bool fits(const struct dense *dense, size_t inputs, size_t outputs) {
    return dense->weights && dense->weights->columns == inputs && dense->weights->rows == outputs &&
           (!dense->bias || tensor_size(dense->bias) == outputs);
}

static bool find_layers(Classifier *classifier, bool has_relu, size_t *used, GError **error) {
    const Model *model = &classifier->model;
    if (find(model, "_reverse", "") || find(model, "weight_hr_l0", ""))
        return fail(error, "is bidirectional or projected, which is not supported. Export its "
                           "hidden states for --traces.");
    for (size_t inputs = 0;; inputs = VEC_LAST(&classifier->layers)->hidden.weights->columns) {
        g_autofree char *suffix = g_strdup_printf("_l%zu", classifier->layers.count);
        struct recurrent layer = {
            .input = {find(model, "weight_ih", suffix), find(model, "bias_ih", suffix)},
            .hidden = {find(model, "weight_hh", suffix), find(model, "bias_hh", suffix)}};
        if (!layer.input.weights || !layer.hidden.weights)
            return classifier->layers.count > 0 ||
                   fail(error,
                        "has no weight_ih_l0 and weight_hh_l0. It must be of an LSTM, GRU or RNN.");
        size_t units = layer.hidden.weights->columns;
        size_t gates = layer.hidden.weights->rows / units;
        layer.cell = gates == 4   ? CELL_LSTM
                     : gates == 3 ? CELL_GRU
                     : has_relu   ? CELL_RELU
                                  : CELL_TANH;
        size_t rows = cell_gates(layer.cell) * units;
        if (!fits(&layer.hidden, units, rows) ||
            !fits(&layer.input, inputs ? inputs : layer.input.weights->columns, rows))
            return fail(error,
                        "the shapes of layer %zu do not fit each other. Save one model's state "
                        "dict, unchanged.",
                        classifier->layers.count);
        *used += 2 + (layer.input.bias != NULL) + (layer.hidden.bias != NULL);
        VEC_PUSH(&classifier->layers, layer);
    }
}

static bool find_parts(Classifier *classifier, bool has_relu, GError **error) {
    size_t used = 0;
    if (!find_layers(classifier, has_relu, &used, error))
        return false;
    size_t inputs = classifier->layers.items[0].input.weights->columns;
    VEC_EACH(each, &classifier->model.parameters) {
        if (!g_str_has_suffix((*each)->name, "weight"))
            continue;
        g_autofree char *stem = g_strndup((*each)->name, strlen((*each)->name) - strlen("weight"));
        struct dense dense = {&(*each)->tensor, find(&classifier->model, stem, "bias")};
        if (!dense.bias && dense.weights->columns == inputs &&
            dense.weights->rows >= classifier->vocabulary.strings.count && !classifier->embedding)
            classifier->embedding = dense.weights;
        else
            classifier->head = dense;
    }
    used += (classifier->embedding != NULL) + (classifier->head.weights != NULL) +
            (classifier->head.bias != NULL);
    if (!classifier->embedding && inputs < classifier->vocabulary.strings.count)
        return fail(error,
                    "has no embedding of %zu columns for the vocabulary's %zu tokens. Check that "
                    "they belong together.",
                    inputs, classifier->vocabulary.strings.count);
    if (used != classifier->model.parameters.count || !classifier->head.weights ||
        classifier->head.weights->rows > MOST_CLASSES ||
        !fits(&classifier->head, VEC_LAST(&classifier->layers)->hidden.weights->columns,
              classifier->head.weights->rows))
        return fail(error, "is not an embedding, recurrent layers and one linear head whose shapes "
                           "fit. Export its hidden states for --traces.");
    return true;
}

// A token that stands twice keeps its first number, and the others keep theirs.
static bool read_vocabulary(Names *vocabulary, const char *path, GError **error) {
    g_autoptr(Stream) stream = stream_open(path, NULL, error);
    g_autoptr(GString) text = g_string_new(NULL);
    if (!stream || !stream_read_text(stream, text, LARGEST_VOCABULARY, error))
        return false;
    g_autoptr(cJSON) numbered = cJSON_ParseWithOpts(text->str, NULL, true);
    size_t count = (size_t)cJSON_GetArraySize(numbered);
    g_autofree const char **tokens = g_new0(const char *, count + 1);
    const cJSON *item = NULL;
    size_t position = 0;
    cJSON_ArrayForEach(item, numbered) {
        size_t id = cJSON_IsArray(numbered) ? position++
                    : cJSON_IsNumber(item)  ? (size_t)item->valueint
                                            : count;
        if (id >= count || tokens[id] ||
            !(tokens[id] = cJSON_IsArray(numbered) ? cJSON_GetStringValue(item) : item->string))
            return fail(error,
                        "%s: must give each token a number of its own, from 0 up without gaps.",
                        path);
    }
    for (size_t id = 0; id < count; id++)
        names_add_unique(vocabulary, tokens[id]);
    while (text->len > 0 && text->str[text->len - 1] == '\n')
        g_string_truncate(text, text->len - 1);
    // A space is a token only by itself.
    for (char *rest = count ? NULL : text->str, *line; (line = strsep(&rest, "\n"));)
        names_add_unique(vocabulary, *text_skip_space(line) ? g_strchomp(line) : line);
    return true;
}

bool classifier_load(Classifier *classifier, const char *weights, const char *vocabulary,
                     bool has_relu, GError **error) {
    g_autoptr(cJSON) metadata = NULL;
    if (!safetensors_read(weights, &classifier->model, &metadata, error) ||
        !read_vocabulary(&classifier->vocabulary, vocabulary, error))
        return false;
    classifier->by_character = g_strcmp0(json_text(metadata, "tokens"), "characters") == 0;
    if (find_parts(classifier,
                   has_relu || g_strcmp0(json_text(metadata, "nonlinearity"), "relu") == 0, error))
        return true;
    g_prefix_error(error, "%s: ", weights);
    return false;
}

static void write_vocabulary(FILE *file, const void *vocabulary) {
    VEC_EACH(token, &((const Names *)vocabulary)->strings)
        fprintf(file, "%s\n", *token);
}

bool classifier_save(const Classifier *classifier, const char *weights, const char *vocabulary,
                     GError **error) {
    g_autoptr(cJSON) metadata = cJSON_CreateObject();
    cJSON_AddStringToObject(metadata, "tokens", classifier->by_character ? "characters" : "words");
    return file_write(vocabulary, write_vocabulary, &classifier->vocabulary, error) &&
           safetensors_write(weights, &classifier->model, metadata, error);
}
