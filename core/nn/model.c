#include "nn/model.h"

#include "base/parallel.h"
#include "nn/step.h"

enum {
    WORTH_THREADS = 1 << 20 // numbers in a model
};

static const float SQUARE_MOMENTUM = 0.999F, EPSILON = 1e-8F;

void model_clear(Model *model) {
    VEC_EACH(each, &model->parameters) {
        struct parameter *parameter = *each;
        g_free(parameter->name);
        g_free(parameter->tensor.values);
        g_free(parameter->gradients);
        g_free(parameter->moments);
        g_free(parameter);
    }
    VEC_FREE(&model->parameters);
}

Tensor *model_add(Model *model, size_t rows, size_t columns, float centre, float spread,
                  const char *name, ...) {
    struct parameter *parameter = g_new0(struct parameter, 1);
    va_list values;
    va_start(values, name);
    parameter->name = g_strdup_vprintf(name, values);
    va_end(values);
    size_t size = rows * columns;
    parameter->gradients = g_new0(float, size + 1);
    parameter->tensor = (Tensor){rows, columns, g_new0(float, size + 1), parameter->gradients};
    for (size_t i = 0; (centre != 0 || spread != 0) && i < size; i++)
        parameter->tensor.values[i] = centre + spread * (2 * random_share(&model->random) - 1);
    VEC_PUSH(&model->parameters, parameter);
    return &parameter->tensor;
}

void model_freeze(Model *model, bool frozen) {
    VEC_EACH(parameter, &model->parameters)
        (*parameter)->tensor.gradients = frozen ? NULL : (*parameter)->gradients;
}

VECTORISED static void update(const struct parameter *parameter, struct adam adam, float steps) {
    size_t size = tensor_size(&parameter->tensor);
    float *restrict values = parameter->tensor.values;
    float *restrict gradients = parameter->gradients;
    float *restrict means = parameter->moments;
    float *restrict squares = parameter->moments + size;
    float stride = adam.rate / (1 - powf(adam.momentum, steps));
    float correction = 1 / (1 - powf(SQUARE_MOMENTUM, steps));
    for (size_t i = 0; i < size; i++) {
        // What has all but vanished becomes 0, before it reaches the slow, tiny numbers.
        float gradient = fabsf(gradients[i]) < 1e-15F ? 0 : gradients[i];
        float mean = adam.momentum * means[i] + (1 - adam.momentum) * gradient;
        means[i] = fabsf(mean) < 1e-20F ? 0 : mean;
        squares[i] = SQUARE_MOMENTUM * squares[i] + (1 - SQUARE_MOMENTUM) * gradient * gradient;
        values[i] = values[i] * (1 - adam.rate * adam.decay) -
                    stride * means[i] / (sqrtf(squares[i] * correction) + EPSILON);
        gradients[i] = 0;
    }
}

float *parameter_moments(struct parameter *parameter) {
    if (!parameter->moments)
        parameter->moments = g_new0(float, 2 * tensor_size(&parameter->tensor) + 1);
    return parameter->moments;
}

struct stepping {
    const Model *model;
    struct adam adam;
};

static void update_one(size_t index, void *context) {
    const struct stepping *stepping = context;
    parameter_moments(stepping->model->parameters.items[index]);
    update(stepping->model->parameters.items[index], stepping->adam, (float)stepping->model->steps);
}

void model_step(Model *model, struct adam adam) {
    adam.momentum = adam.momentum != 0 ? adam.momentum : 0.9F;
    model->steps++;
    size_t size = 0;
    VEC_EACH(parameter, &model->parameters)
        size += tensor_size(&(*parameter)->tensor);
    if (size >= WORTH_THREADS)
        parallel_for(model->parameters.count, update_one, &(struct stepping){model, adam});
    for (size_t i = 0; size < WORTH_THREADS && i < model->parameters.count; i++)
        update_one(i, &(struct stepping){model, adam});
}

Tensor *model_find(const Model *model, const char *name) {
    VEC_EACH(parameter, &model->parameters)
        if (strcmp((*parameter)->name, name) == 0)
            return &(*parameter)->tensor;
    return NULL;
}
