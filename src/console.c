#include "src/console.h"

#include "base/text.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    REFRESH_MILLISECONDS = 200
};

void console_say(const char *prefix, const char *message) {
    g_auto(GStrv) lines = g_strsplit(message, "\n", -1);
    fprintf(stderr, "hotline: %s", prefix);
    for (char **line = lines; *line; line++) {
        g_autofree char *clean = text_clean(*line);
        fprintf(stderr, "%s\n", clean);
    }
}

void console_warn(const GPtrArray *warnings) {
    for (unsigned i = 0; i < warnings->len; i++)
        console_say("warning: ", warnings->pdata[i]);
}

static volatile sig_atomic_t caught;

static void *follow(job_work *work, void *context, GError **error) {
    struct pollfd wake = {.fd = eventfd(0, EFD_CLOEXEC), .events = POLLIN};
    struct job *job = job_start(work, context, wake.fd);
    int shown = 0;
    while (poll(&wake, 1, REFRESH_MILLISECONDS) <= 0 && !job_has_ended(job)) {
        g_autofree char *status = progress_describe(job_progress(job));
        if (caught)
            job_cancel(job);
        if (isatty(STDERR_FILENO))
            shown = fprintf(stderr, "\r%-*s", shown, status) - 1;
    }
    if (shown > 0)
        fprintf(stderr, "\r%*s\r", shown, "");
    void *result = job_finish(job, error);
    close(wake.fd);
    return result;
}

void *console_follow(job_work *work, void *context, GError **error) {
    return isatty(STDERR_FILENO) ? follow(work, context, error) : work(context, NULL, error);
}

static void on_signal(int number) {
    caught = number;
}

void *console_follow_to_the_end(job_work *work, void *context, GError **error) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    struct sigaction before[G_N_ELEMENTS(signals)];
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        if (sigaction(signals[i], NULL, &before[i]) == 0 && before[i].sa_handler != SIG_IGN)
            sigaction(signals[i], &(struct sigaction){.sa_handler = on_signal}, NULL);
    void *result = follow(work, context, error);
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++)
        sigaction(signals[i], &before[i], NULL);
    if (caught) {
        console_say("", "interrupted. The same command carries on from here.");
        raise(caught);
    }
    return result;
}

struct opening {
    const struct analysis_options *options;
    const struct method *method;
};

static void *open_analysis(void *context, struct progress *progress, GError **error) {
    const struct opening *opening = context;
    Analysis *analysis = analysis_open(opening->options, progress, error);
    if (analysis && opening->method) {
        struct method method = analysis_suit_method(analysis, *opening->method);
        analysis_prepare(analysis, &method, progress);
    }
    return analysis;
}

Analysis *console_open(const struct analysis_options *options, const struct method *method,
                       GError **error) {
    Analysis *analysis = console_follow(open_analysis, &(struct opening){options, method}, error);
    if (analysis)
        console_warn(analysis_warnings(analysis));
    return analysis;
}
