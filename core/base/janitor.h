// A small process that tidies up after this one if that is killed or crashes: it ends the programs
// that were running, and removes the scratch files. It starts when there is first something to
// mind.
#pragma once

#include "base/error.h"

// Call it first in main; without that there is no janitor. It does not return in the janitor
// itself.
void janitor_install(char *const *arguments);

// The path is removed unless it has been released.
void janitor_adopt(const char *path);
void janitor_release(const char *path);

// Call these around a child's life. Its environment then names it, and all that it starts, as ours.
void janitor_expect_child(GStrv *environment);
void janitor_forget_child(void);

// A new private folder for temporary files, and the removal of that or another adopted path.
char *scratch_new(GError **error);
void scratch_remove(const char *folder);
