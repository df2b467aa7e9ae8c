// Small random models, with specifications of the usual patterns.
#pragma once

#include "base/random.h"

char *generate_model(struct random *random);
