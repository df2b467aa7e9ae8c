// The user's own defaults and keys, from $XDG_CONFIG_HOME/hotline/config.
#pragma once

#include "src/options.h"

// Sets those of the accepted options that the command line left out, and the changed keys.
bool config_apply(struct options *options, const char *accepted, GError **error);
