#include "probe/probe.h"

#include "base/tail.h"
#include "probe/confinement.h"
#include "probe/trials.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

// In seconds.
enum {
    LONGEST_BUILD = 3600,
    OVERTIME = 10,
    BETWEEN_SAVES = 1,
    MOST_OUTPUT = 8 << 10,
};

struct watch {
    Probing *probing;
    const char *root;
    struct progress *progress;
    Tail tail;
    finding_vec findings;
    double started, saved; // by the process's clock; `started` is 0 during the build
    bool has_news;
    GError *error;
};

static void take_in(struct watch *watch, double seconds) {
    for (const char *line; (line = tail_line(&watch->tail));) {
        if (watch->findings.count < MOST_PROBED_LINES && findings_read(&watch->findings, line)) {
            watch->has_news = true;
        } else if (watch->started == 0) {
            watch->started = seconds;
            progress_begin(watch->progress, "Probing",
                           (uint64_t)(watch->probing->plan.budget * 1000));
        }
    }
    if (watch->progress && watch->started > 0)
        watch->progress->done = (uint64_t)((seconds - watch->started) * 1000);
    if (watch->has_news && seconds - watch->saved >= BETWEEN_SAVES && !watch->error &&
        findings_save(&watch->findings, watch->root, watch->probing->fingerprint, &watch->error)) {
        watch->has_news = false;
        watch->saved = seconds;
        watch->probing->saves++;
    }
}

static bool is_overdue(void *context, double seconds) {
    struct watch *watch = context;
    take_in(watch, seconds);
    return watch->error ||
           seconds > (watch->started > 0 ? watch->started + watch->probing->plan.budget + OVERTIME
                                         : LONGEST_BUILD);
}

void *probing_run(void *context, struct progress *progress, GError **error) {
    Probing *probing = context;
    g_autofree char *root = g_strdup(probing->plan.root);
    g_auto(Confinement) confinement = {0};
    progress_begin(progress, "Building a copy to probe", 0);
    if (!confinement_prepare(&confinement, &probing->plan, probing->is_confined, progress, error))
        return NULL;
    struct watch watch = {probing, root, progress,
                          .tail.path = confinement_findings_path(&confinement)};
    // Opened now, before the probed code could put something else in its place.
    watch.tail.file = fopen(watch.tail.path, "w+e");
    g_auto(ProcessEnd) end = {0};
    bool ok = process_run(&(struct process){.arguments = confinement.command,
                                            .environment = confinement.environment,
                                            .output_limit = MOST_OUTPUT,
                                            .progress = progress,
                                            .is_overdue = is_overdue,
                                            .context = &watch},
                          &end, error);
    take_in(&watch, watch.saved + watch.started + BETWEEN_SAVES);
    const char *message = text_after(end.output->str, "hotline: ");
    ok = error_pass(ok ? error : NULL, &watch.error) && ok &&
         (end.status == 0 || (end.was_overdue && watch.started > 0) ||
          fail(error, "cannot probe: %s",
               g_strchomp((char *)(message ? message : end.output->str))));
    tail_clear(&watch.tail);
    findings_clear(&watch.findings);
    return ok ? probing : NULL;
}

void probing_free(Probing *probing) {
    if (!probing)
        return;
    plan_clear(&probing->plan);
    g_free(probing->fingerprint);
    g_free(probing);
}

bool probing_carry_out(const char *exchange, GError **error) {
    g_autofree char *plan = g_build_filename(exchange, "plan", NULL);
    g_autofree char *path = g_build_filename(exchange, "findings", NULL);
    int findings = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (findings < 0)
        return fail(error, "%s: %s", path, g_strerror(errno));
    bool ok = trials_perform(plan, findings, error);
    close(findings);
    return ok;
}
