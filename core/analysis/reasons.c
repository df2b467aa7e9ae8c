// Says in plain sentences why a line stands where it does.
#include "analysis/state.h"

#include "base/text.h"

static char *describe_failing(uint32_t covering, uint32_t total, const char *run) {
    if (covering == 0)
        return g_strdup_printf("no failing %s", run);
    if (covering < total)
        return g_strdup_printf("%u of %u failing %ss", covering, total, run);
    if (total <= 2)
        return g_strdup_printf(total == 1 ? "the failing %s" : "both failing %ss", run);
    return g_strdup_printf("all %u failing %ss", total, run);
}

static char *describe_passing(uint32_t covering, uint32_t total) {
    if (covering == 0)
        return g_strdup("no passing one");
    if (covering < total)
        return g_strdup_printf("%u of %u passing ones", covering, total);
    return total == 1 ? g_strdup("the passing one") : g_strdup_printf("all %u passing ones", total);
}

static char *describe_coverage(const Analysis *analysis, uint32_t line, enum level level) {
    const Evidence *evidence = analysis->evidence;
    const struct subject *subject = analysis->subject;
    g_autofree char *start =
        level == LEVEL_LINE
            ? g_strdup(subject->covered)
            : g_strdup_printf("Its most suspicious line is %c%s",
                              g_ascii_tolower(*subject->covered), subject->covered + 1);
    if (evidence->ef[line] == 0 && evidence->ep[line] == 0)
        return g_strdup_printf("%s no %s.", start, subject->run);
    g_autofree char *failing = describe_failing(evidence->ef[line], evidence->failed, subject->run);
    g_autofree char *passing = describe_passing(evidence->ep[line], evidence->passed);
    return g_strdup_printf("%s %s and %s.", start, failing, passing);
}

static char *describe_place(Analysis *analysis, uint32_t line) {
    struct place place = analysis_place(analysis, line);
    if (place.state == PLACE_EDITED)
        return g_strdup(analysis->heat ? "Edited since it was checked."
                                       : "Edited since the tests ran.");
    if (place.state == PLACE_STALE)
        return g_strdup(
            "The file does not fit its coverage, so this line number may be out of date.");
    if (analysis_committed_line(analysis, spectrum_line(analysis->spectrum, line)->file,
                                place.line) == 0)
        return g_strdup("Changed, not yet committed.");
    return NULL;
}

GPtrArray *analysis_reasons(Analysis *analysis, const Ranking *ranking, const struct entry *entry) {
    GPtrArray *reasons = strings_new();
    if (analysis->history.has_coverage)
        g_ptr_array_add(reasons, describe_coverage(analysis, entry->element, ranking->level));
    char *place = describe_place(analysis, entry->element);
    if (place)
        g_ptr_array_add(reasons, place);
    scorings_add_reasons(analysis, ranking, entry->element, reasons);
    uint32_t others = entry->rank_worst - entry->rank_best;
    if (others > 0 && analysis->evidence->ef[entry->element] > 0)
        g_ptr_array_add(reasons,
                        g_strdup_printf("Its score cannot tell it from %u other %s%s.", others,
                                        LEVEL_NAMES[ranking->level], plural(others)));
    return reasons;
}
