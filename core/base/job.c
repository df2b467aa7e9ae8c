#include "base/job.h"

#include <pthread.h>
#include <signal.h>
#include <sys/eventfd.h>

struct job {
    job_work *work;
    void *context;
    int wake;
    pthread_t thread;
    bool has_thread;
    struct progress progress;
    void *result;
    GError *error;
    atomic_bool ended;
};

static void *run_job(void *argument) {
    struct job *job = argument;
    job->result = job->work(job->context, &job->progress, &job->error);
    job->ended = true;
    if (job->wake >= 0)
        eventfd_write(job->wake, 1);
    return NULL;
}

struct job *job_start(job_work *work, void *context, int wake) {
    struct job *job = g_new(struct job, 1);
    *job = (struct job){.work = work, .context = context, .wake = wake};

    // Signals from the terminal must interrupt the owner's wait, so the job never takes them.
    static const int owners_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGTSTP, SIGCONT, SIGWINCH};
    sigset_t blocked;
    sigset_t before;
    sigemptyset(&blocked);
    for (size_t i = 0; i < G_N_ELEMENTS(owners_signals); i++)
        sigaddset(&blocked, owners_signals[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    job->has_thread = pthread_create(&job->thread, NULL, run_job, job) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);

    if (!job->has_thread)
        run_job(job);
    return job;
}

struct progress *job_progress(struct job *job) {
    return &job->progress;
}

bool job_has_ended(const struct job *job) {
    return job->ended;
}

void job_cancel(struct job *job) {
    job->progress.cancelled = true;
}

void *job_finish(struct job *job, GError **error) {
    if (job->has_thread)
        pthread_join(job->thread, NULL);
    void *result = job->result;
    error_pass(error, &job->error);
    g_free(job);
    return result;
}
