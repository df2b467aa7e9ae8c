#include "base/progress.h"

void progress_begin(struct progress *progress, const char *stage, uint64_t total) {
    if (!progress)
        return;
    progress->done = 0;
    progress->total = total;
    progress->started = g_get_monotonic_time();
    progress->stage = stage;
}

bool progress_advance(struct progress *progress, uint64_t amount, GError **error) {
    if (!progress)
        return true;
    progress->done += amount;
    return !progress->cancelled || fail_as(error, ERROR_CANCELLED, "cancelled");
}

double progress_fraction(const struct progress *progress) {
    uint64_t done = progress->done;
    uint64_t total = progress->total;
    return total ? (double)MIN(done, total) / (double)total : 0;
}

char *progress_describe(const struct progress *progress) {
    const char *stage = progress->stage;
    GString *text = g_string_new(stage ? stage : "Starting");
    double fraction = progress_fraction(progress);
    double elapsed = (double)(g_get_monotonic_time() - progress->started) / G_USEC_PER_SEC;
    if (progress->total > 0)
        g_string_append_printf(text, " %.0f%%", 100 * fraction);
    if (fraction > 0 && fraction < 1 && elapsed >= 1) {
        double left = elapsed / fraction - elapsed;
        g_string_append_printf(text, left < 100 ? ", %.0f s left" : ", %.0f min left",
                               left < 100 ? left : left / 60);
    }
    return g_string_free(text, false);
}
