#pragma once

#include "base/document.h"

// An `enum token` for each byte of a model.
uint8_t *smv_highlight(const Document *document);
