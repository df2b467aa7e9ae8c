// Errors and warnings. A call that can fail returns false or NULL and sets a GError whose message
// is ready to show: it names the file, the line and the remedy.
#pragma once

#include <glib.h>
#include <stdbool.h>

enum error_code {
    ERROR_FAILED,
    ERROR_USAGE,
    ERROR_CANCELLED,
    ERROR_NO_COVERAGE,
};

GQuark error_domain(void);

// Both return false, so that `return fail(...)` ends a function.
bool fail(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool fail_as(GError **error, enum error_code code, const char *format, ...) G_GNUC_PRINTF(3, 4);

bool error_is(const GError *error, enum error_code code);

// Hands `*cause` over to `error`. Returns true when there was none.
bool error_pass(GError **error, GError **cause);

// Appends to a list of owned strings, unless it holds that message already.
void warn(GPtrArray *warnings, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Warns "<what> (3): a, b and c. <remedy>", when there are any names.
void warn_about(GPtrArray *warnings, const GPtrArray *names, const char *what, const char *remedy);
