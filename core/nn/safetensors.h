// Weights in the safetensors format, as floats.
#pragma once

#include "base/json.h"
#include "nn/model.h"

// Adds a parameter for each tensor. A vector becomes one row. `*metadata` may become NULL.
bool safetensors_read(const char *path, Model *model, cJSON **metadata, GError **error);

// A parameter of one row is written as a vector if its name has "bias" or "Norm" in it.
bool safetensors_write(const char *path, const Model *model, const cJSON *metadata, GError **error);
