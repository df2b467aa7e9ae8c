#include "base/error.h"

#include "base/text.h"

GQuark error_domain(void) {
    return g_quark_from_static_string("hotline");
}

G_GNUC_PRINTF(3, 0)
static void set_error(GError **error, enum error_code code, const char *format, va_list values) {
    g_propagate_error(error, g_error_new_valist(error_domain(), (int)code, format, values));
}

bool fail(GError **error, const char *format, ...) {
    va_list values;
    va_start(values, format);
    set_error(error, ERROR_FAILED, format, values);
    va_end(values);
    return false;
}

bool fail_as(GError **error, enum error_code code, const char *format, ...) {
    va_list values;
    va_start(values, format);
    set_error(error, code, format, values);
    va_end(values);
    return false;
}

bool error_is(const GError *error, enum error_code code) {
    return g_error_matches(error, error_domain(), (int)code);
}

bool error_pass(GError **error, GError **cause) {
    if (!*cause)
        return true;
    g_propagate_error(error, g_steal_pointer(cause));
    return false;
}

void warn(GPtrArray *warnings, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *message = g_strdup_vprintf(format, values);
    va_end(values);
    if (g_ptr_array_find_with_equal_func(warnings, message, g_str_equal, NULL))
        g_free(message);
    else
        g_ptr_array_add(warnings, message);
}

void warn_about(GPtrArray *warnings, const GPtrArray *names, const char *what, const char *remedy) {
    if (names->len == 0)
        return;
    g_autofree char *some = text_list(names, 3);
    warn(warnings, "%s (%u): %s.%s%s", what, names->len, some, *remedy ? " " : "", remedy);
}
