// The two forms of `eval`'s report.
#pragma once

#include "analysis/evaluate.h"

void eval_write_text(const struct evaluation *evaluation);
void eval_write_json(const struct evaluation *evaluation);
