#include "nn/safetensors.h"

#include "base/files.h"
#include "base/text.h"

#include <math.h>

enum {
    LONGEST_HEADER = 100 * 1000 * 1000
};

static float decode(const char *type, const char *bytes) {
    union {
        uint16_t half;
        uint32_t bits;
        float single;
        double twice;
    } number = {0};
    memcpy(&number, bytes, type[1] == '6' ? 8 : type[1] == '3' ? 4 : 2);
    if (*type == 'B')
        number.bits <<= 16;
    if (*type == 'B' || type[1] != '1')
        return type[1] == '6' ? (float)number.twice : number.single;
    int exponent = number.half >> 10 & 31;
    float size = exponent == 31 ? NAN
                                : ldexpf((float)((number.half & 1023) + (exponent ? 1024 : 0)),
                                         MAX(exponent, 1) - 25);
    return number.half >> 15 ? -size : size;
}

static bool read_tensor(const cJSON *entry, const char *data, size_t size, Model *model,
                        GError **error) {
    const char *type = json_text(entry, "dtype");
    if (g_str_has_suffix(entry->string, "position_ids")) // a counter that transformers once saved
        return true;
    if (!type || !text_is_one_of(type, "F16 BF16 F32 F64"))
        return fail(error, "%s is of type %s. Save the weights as floats.", entry->string,
                    type ? type : "none");
    size_t width = type[1] == '6' ? 8 : type[1] == '3' ? 4 : 2;
    const cJSON *shape = json_member(entry, "shape");
    int dimensions = cJSON_GetArraySize(shape);
    double rows = dimensions == 2 ? cJSON_GetNumberValue(shape->child) : 1;
    double columns = cJSON_GetNumberValue(cJSON_GetArrayItem(shape, dimensions - 1));
    double start = cJSON_GetNumberValue(cJSON_GetArrayItem(json_member(entry, "data_offsets"), 0));
    double end = cJSON_GetNumberValue(cJSON_GetArrayItem(json_member(entry, "data_offsets"), 1));
    if (dimensions < 1 || dimensions > 2)
        return fail(error, "%s has %d dimensions. Only vectors and matrices are supported.",
                    entry->string, dimensions);
    if (!(rows >= 1 && columns >= 1 && start >= 0 && end <= (double)size &&
          floor(rows) * floor(columns) * (double)width == end - start))
        return fail(error, "%s does not fit its shape or the file. Save the weights again.",
                    entry->string);
    Tensor *tensor = model_add(model, (size_t)rows, (size_t)columns, 0, 0, "%s", entry->string);
    if (width == sizeof(float))
        memcpy(tensor->values, data + (size_t)start, tensor_size(tensor) * width);
    for (size_t i = 0; width != sizeof(float) && i < tensor_size(tensor); i++)
        tensor->values[i] = decode(type, data + (size_t)start + i * width);
    int flaws = 0;
    for (size_t i = 0; i < tensor_size(tensor); i++)
        flaws |= !(fabsf(tensor->values[i]) <= FLT_MAX);
    return !flaws ||
           fail(error, "%s holds NaN or infinity. Its training has diverged.", entry->string);
}

bool safetensors_read(const char *path, Model *model, cJSON **metadata, GError **error) {
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    if (!file)
        return false;
    const char *bytes = g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file);
    uint64_t length = UINT64_MAX;
    if (size > sizeof length)
        memcpy(&length, bytes, sizeof length);
    g_autoptr(cJSON) header = length <= LONGEST_HEADER && length <= size - sizeof length
                                  ? cJSON_ParseWithLength(bytes + sizeof length, length)
                                  : NULL;
    if (!cJSON_IsObject(header))
        return fail(
            error,
            "%s: is %s. Write it with safetensors.torch.save_file(model.state_dict(), path).", path,
            size > 1 && (*bytes == '\x80' || *bytes == 'P')
                ? "a pickle, which could run code and is never read"
                : "not a safetensors file");
    *metadata = cJSON_DetachItemFromObjectCaseSensitive(header, "__metadata__");
    const cJSON *entry = NULL;
    cJSON_ArrayForEach(entry, header)
        if (!read_tensor(entry, bytes + sizeof length + length, size - sizeof length - length,
                         model, error)) {
            g_prefix_error(error, "%s: ", path);
            return false;
        }
    return true;
}

struct writing {
    const Model *model;
    const char *header;
};

static void write_tensors(FILE *file, const void *context) {
    const struct writing *writing = context;
    int padding = (int)(-strlen(writing->header) % 8);
    fwrite(&(uint64_t){strlen(writing->header) + (size_t)padding}, sizeof(uint64_t), 1, file);
    fprintf(file, "%s%*s", writing->header, padding, "");
    VEC_EACH(each, &writing->model->parameters)
        fwrite((*each)->tensor.values, sizeof(float), tensor_size(&(*each)->tensor), file);
}

bool safetensors_write(const char *path, const Model *model, const cJSON *metadata,
                       GError **error) {
    g_autoptr(cJSON) header = cJSON_CreateObject();
    cJSON_AddItemToObject(header, "__metadata__", cJSON_Duplicate(metadata, true));
    double offsets[2] = {0};
    VEC_EACH(each, &model->parameters) {
        const Tensor *tensor = &(*each)->tensor;
        bool is_vector =
            tensor->rows == 1 && (strstr((*each)->name, "bias") || strstr((*each)->name, "Norm"));
        double shape[] = {(double)tensor->rows, (double)tensor->columns};
        offsets[0] = offsets[1];
        offsets[1] += (double)(tensor_size(tensor) * sizeof(float));
        cJSON *entry = cJSON_AddObjectToObject(header, (*each)->name);
        cJSON_AddStringToObject(entry, "dtype", "F32");
        cJSON_AddItemToObject(entry, "shape",
                              cJSON_CreateDoubleArray(shape + is_vector, 2 - is_vector));
        cJSON_AddItemToObject(entry, "data_offsets", cJSON_CreateDoubleArray(offsets, 2));
    }
    g_autofree char *text = cJSON_PrintUnformatted(header);
    return file_write(path, write_tensors, &(struct writing){model, text}, error);
}
