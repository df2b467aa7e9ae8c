// Errors, warnings and progress, on standard error.
#pragma once

#include "analysis/analysis.h"
#include "base/job.h"

// Prints "hotline: <prefix><message>", made safe for a terminal.
void console_say(const char *prefix, const char *message);

void console_warn(const GPtrArray *warnings);

// Does the work, and shows its progress if it is long and standard error is a terminal.
void *console_follow(job_work *work, void *context, GError **error);

// Likewise, but a signal to end cancels the work, and ends the program once that has tidied up.
void *console_follow_to_the_end(job_work *work, void *context, GError **error);

// Opens an analysis that way, prepares the method unless that is NULL, and prints the warnings.
Analysis *console_open(const struct analysis_options *options, const struct method *method,
                       GError **error);
