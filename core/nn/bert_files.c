// Builds a BERT from a folder of Hugging Face's, and writes one that transformers can load.
#include "nn/bert.h"

#include "base/files.h"
#include "base/text.h"
#include "nn/safetensors.h"

static const float FIRST_SPREAD = 0.035F; // a deviation of 0.02, as in BERT

static const struct {
    const char *key;
    size_t offset;
    double least, most;
} SIZES[] = {
    {"vocab_size", offsetof(struct bert_shape, tokens), 1, 1 << 20},
    {"max_position_embeddings", offsetof(struct bert_shape, positions), 64, 1 << 16},
    {"hidden_size", offsetof(struct bert_shape, width), 1, 1 << 13},
    {"num_hidden_layers", offsetof(struct bert_shape, layers), 1, 1 << 7},
    {"num_attention_heads", offsetof(struct bert_shape, heads), 1, 1 << 13},
    {"intermediate_size", offsetof(struct bert_shape, inner), 1, 1 << 15},
};

static uint32_t *size_in(const struct bert_shape *shape, size_t which) {
    return (uint32_t *)((char *)shape + SIZES[which].offset);
}

static bool says(const cJSON *config, const char *key, const char *usual) {
    return !json_text(config, key) || strcmp(json_text(config, key), usual) == 0;
}

bool pretrained_read(Pretrained *pretrained, const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, "config.json", NULL);
    g_autoptr(cJSON) config = json_read(path);
    g_autoptr(cJSON) metadata = NULL;
    *pretrained = (Pretrained){.path = g_build_filename(folder, "model.safetensors", NULL)};
    if (!config)
        return fail(error,
                    "%s: is missing or is not JSON. Name a folder with a BERT's config.json, "
                    "model.safetensors and vocab.txt.",
                    path);
    if (!says(config, "model_type", "bert") || !says(config, "hidden_act", "gelu") ||
        !says(config, "position_embedding_type", "absolute"))
        return fail(error,
                    "%s: is not a plain BERT, with GELU and absolute positions. Use "
                    "all-MiniLM-L6-v2 or bert-base-uncased.",
                    path);
    for (size_t i = 0; i < G_N_ELEMENTS(SIZES); i++) {
        double size = json_number_or(config, SIZES[i].key, 0);
        if (!(size >= SIZES[i].least && size <= SIZES[i].most))
            return fail(error, "%s: needs a %s from %.0f to %.0f.", path, SIZES[i].key,
                        SIZES[i].least, SIZES[i].most);
        *size_in(&pretrained->shape, i) = (uint32_t)size;
    }
    pretrained->shape.epsilon = (float)json_number_or(config, "layer_norm_eps", 1e-12);
    if (pretrained->shape.width % pretrained->shape.heads != 0)
        return fail(error, "%s: its heads do not divide its hidden_size.", path);
    return safetensors_read(pretrained->path, &pretrained->model, &metadata, error);
}

void pretrained_clear(Pretrained *pretrained) {
    model_clear(&pretrained->model);
    g_free(pretrained->path);
}

const Tensor *pretrained_find(const Pretrained *pretrained, const char *name) {
    g_autoptr(GString) older = g_string_new(name);
    g_string_replace(older, "LayerNorm.weight", "LayerNorm.gamma", 1);
    g_string_replace(older, "LayerNorm.bias", "LayerNorm.beta", 1);
    const char *names[] = {name, older->str, text_after(name, "bert."),
                           text_after(older->str, "bert.")};
    const Tensor *found = NULL;
    for (size_t i = 0; !found && i < G_N_ELEMENTS(names); i++)
        found = names[i] ? model_find(&pretrained->model, names[i]) : NULL;
    return found;
}

struct building {
    Bert *bert;
    const Pretrained *pretrained;
    char prefix[64];
    bool may_be_new;
    GError *error;
};

static Tensor *take(struct building *building, const char *part, const char *ending, size_t rows,
                    size_t columns, float centre) {
    g_autofree char *name = g_strconcat(building->prefix, part, ending, NULL);
    const Tensor *stored = pretrained_find(building->pretrained, name);
    if (stored && (stored->rows != rows || stored->columns != columns))
        stored = NULL;
    if (!stored && !building->may_be_new && !building->error)
        fail(
            &building->error,
            "%s: has no %s of %zu by %zu, which its config.json calls for. Fetch both files again.",
            building->pretrained->path, name, rows, columns);
    if (building->error)
        return NULL;
    Tensor *tensor = model_add(&building->bert->model, rows, columns, centre,
                               stored || rows == 1 ? 0 : FIRST_SPREAD, "%s", name);
    if (stored)
        memcpy(tensor->values, stored->values, rows * columns * sizeof(float));
    return tensor;
}

static struct dense take_dense(struct building *building, const char *name, size_t inputs,
                               size_t outputs) {
    Tensor *weights = take(building, name, ".weight", outputs, inputs, 0);
    return (struct dense){weights, take(building, name, ".bias", 1, outputs, 0)};
}

static struct layer_norm take_norm(struct building *building, const char *name) {
    const struct bert_shape *shape = &building->bert->shape;
    Tensor *weights = take(building, name, ".LayerNorm.weight", 1, shape->width, 1);
    return (struct layer_norm){weights, take(building, name, ".LayerNorm.bias", 1, shape->width, 0),
                               shape->epsilon};
}

static void take_layer(struct building *building, uint32_t number) {
    struct bert_layer *layer = &building->bert->layers[number];
    size_t width = building->bert->shape.width;
    g_snprintf(building->prefix, sizeof building->prefix, "bert.encoder.layer.%u.", number);
    layer->query = take_dense(building, "attention.self.query", width, width);
    layer->key = take_dense(building, "attention.self.key", width, width);
    layer->value = take_dense(building, "attention.self.value", width, width);
    layer->mix = take_dense(building, "attention.output.dense", width, width);
    layer->after_attention = take_norm(building, "attention.output");
    layer->widen = take_dense(building, "intermediate.dense", width, building->bert->shape.inner);
    layer->narrow = take_dense(building, "output.dense", building->bert->shape.inner, width);
    layer->after_all = take_norm(building, "output");
}

Bert *bert_new(const Pretrained *pretrained, enum bert_head head, uint32_t tokens, uint32_t seed,
               GError **error) {
    g_autoptr(Bert) bert = g_new(Bert, 1);
    *bert = (Bert){.model.random = {seed},
                   .shape = pretrained->shape,
                   .head = head,
                   .layers = g_new(struct bert_layer, pretrained->shape.layers)};
    size_t width = bert->shape.width;
    struct building building = {bert, pretrained, "", .may_be_new = tokens != bert->shape.tokens};
    bert->words = take(&building, "bert.embeddings.word_embeddings", ".weight",
                       bert->shape.tokens = tokens, width, 0);
    building.may_be_new = false;
    bert->positions = take(&building, "bert.embeddings.position_embeddings", ".weight",
                           bert->shape.positions, width, 0);
    bert->segments =
        take(&building, "bert.embeddings.token_type_embeddings", ".weight", 2, width, 0);
    bert->norm = take_norm(&building, "bert.embeddings");
    for (uint32_t number = 0; number < bert->shape.layers; number++)
        take_layer(&building, number);
    building.may_be_new = true;
    *building.prefix = '\0';
    bert->transform = take_dense(
        &building, head == BERT_FILLER ? "cls.predictions.transform.dense" : "bert.pooler.dense",
        width, width);
    if (head == BERT_FILLER) {
        bert->head_norm = take_norm(&building, "cls.predictions.transform");
        bert->answer =
            (struct dense){bert->words, take(&building, "cls.predictions", ".bias", 1, tokens, 0)};
    } else {
        bert->answer = take_dense(&building, "classifier", width, 2);
    }
    return error_pass(error, &building.error) ? g_steal_pointer(&bert) : NULL;
}

void bert_free(Bert *bert) {
    if (!bert)
        return;
    model_clear(&bert->model);
    g_free(bert->layers);
    g_free(bert);
}

bool bert_save(const Bert *bert, const char *folder, GError **error) {
    g_autoptr(cJSON) config = cJSON_CreateObject();
    cJSON_AddStringToObject(config, "model_type", "bert");
    for (size_t i = 0; i < G_N_ELEMENTS(SIZES); i++)
        cJSON_AddNumberToObject(config, SIZES[i].key, *size_in(&bert->shape, i));
    cJSON_AddNumberToObject(config, "layer_norm_eps", bert->shape.epsilon);
    g_autofree char *text = cJSON_Print(config);
    g_autoptr(cJSON) metadata = cJSON_Parse("{\"format\": \"pt\"}");
    g_autofree char *config_path = g_build_filename(folder, "config.json", NULL);
    g_autofree char *weights_path = g_build_filename(folder, "model.safetensors", NULL);
    return folder_create(folder, error) &&
           safetensors_write(weights_path, &bert->model, metadata, error) &&
           file_put(config_path, text, strlen(text), 0666, error);
}
