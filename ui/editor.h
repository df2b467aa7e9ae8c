#pragma once

#include "ui/app.h"

// Opens the cursor's line in the user's editor, and follows what was changed there.
void editor_open(struct app *app);
