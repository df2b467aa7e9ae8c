// Builds the copy, with fewer changes each time that the compiler refuses some.
#include "collect/runner.h"
#include "probe/trials.h"

#include <sys/resource.h>

enum {
    MOST_BUILDS = 8
};

static const rlim_t MOST_FILE_SIZE = (rlim_t)1 << 30;

struct worker {
    struct session session;
    Plan plan;
    Rewriting rewriting;
    int findings;
};

static bool repeat(struct session *session, const struct repeater *repeater, GError **error) {
    const struct worker *worker = (const struct worker *)session;
    return trials_run(&worker->plan, &worker->rewriting, session, repeater, worker->findings,
                      error);
}

static bool build_and_try(struct worker *worker, GError **error) {
    const struct runner *runner = runner_for(&worker->plan.recipe);
    g_clear_pointer(&worker->session.build, g_free);
    return rewriting_write(&worker->rewriting, error) &&
           runner_build(runner, &worker->session, error) && runner->run(&worker->session, error);
}

bool trials_perform(const char *plan_path, int findings, GError **error) {
    struct worker worker = {.findings = findings};
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){MOST_FILE_SIZE, MOST_FILE_SIZE});
    bool ok = plan_read(&worker.plan, plan_path, error);
    worker.session =
        (struct session){.root = worker.plan.root, .recipe = &worker.plan.recipe, .repeat = repeat};
    worker.rewriting = rewriting_new(&worker.plan);
    ok = ok && session_open(&worker.session, error);
    if (ok)
        environment_set(&worker.session.environment, "LC_MESSAGES", "C");
    for (int builds = 1; ok; builds++) {
        g_autoptr(GError) cause = NULL;
        if (build_and_try(&worker, &cause))
            break;
        if (builds == MOST_BUILDS || !rewriting_drop(&worker.rewriting, cause->message))
            ok = error_pass(error, &cause);
    }
    session_close(&worker.session);
    rewriting_clear(&worker.rewriting);
    plan_clear(&worker.plan);
    return ok;
}
