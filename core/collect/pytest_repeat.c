// pytest takes a second to start, so it starts once and forks for each request. A request is a line
// of JSON, and the answer is one byte: 1 if the test passed.
#include "base/job.h"
#include "base/json.h"
#include "collect/repeater.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    TICK_MILLISECONDS = 50
};

struct server {
    struct session *session;
    GStrv environment;
    struct job *job;
    int requests, answers;
    ProcessEnd end;
};

static void *serve(void *context, struct progress *progress, GError **error) {
    struct server *server = context;
    process_run(&(struct process){.arguments = server->session->recipe->command,
                                  .folder = server->session->recipe->folder,
                                  .environment = server->environment,
                                  .progress = progress},
                &server->end, error);
    return NULL;
}

static bool run(const struct repeater *repeater, struct repeat *repeat, GError **error) {
    const struct server *server = repeater->context;
    g_autoptr(cJSON) request = cJSON_CreateObject();
    cJSON_AddStringToObject(request, "test", repeat->origin);
    cJSON_AddStringToObject(request, "switches", repeat->switches);
    cJSON_AddNumberToObject(request, "timeout", repeat->timeout);
    cJSON_AddNumberToObject(request, "megabytes", MOST_MEGABYTES);
    g_autofree char *text = cJSON_PrintUnformatted(request);
    dprintf(server->requests, "%s\n", text);
    char answer = 0;
    while (poll(&(struct pollfd){server->answers, POLLIN, 0}, 1, TICK_MILLISECONDS) <= 0 ||
           read(server->answers, &answer, 1) != 1) {
        if (job_has_ended(server->job))
            return fail(error, "pytest ended early:\n%s", last_lines(server->end.output->str, 40));
        if (!progress_advance(server->session->progress, 0, error))
            return false;
    }
    if (answer == 1)
        names_add(&repeat->passed, WHOLE_ORIGIN);
    return true;
}

// Opened both ways, so that neither side waits for the other.
static int open_pipe(const struct session *session, const char *variable, GStrv *environment) {
    g_autofree char *path = g_build_filename(session->scratch, variable, NULL);
    unlink(path);
    environment_set(environment, variable, "%s", path);
    return mkfifo(path, 0600) == 0 ? open(path, O_RDWR | O_CLOEXEC) : -1;
}

bool pytest_repeat(struct session *session, GStrv *environment, GError **error) {
    struct server server = {.session = session};
    server.requests = open_pipe(session, "HOTLINE_REQUESTS", environment);
    server.answers = open_pipe(session, "HOTLINE_ANSWERS", environment);
    server.environment = *environment;
    bool ok = (server.requests >= 0 && server.answers >= 0) ||
              fail(error, "%s: cannot make a pipe: %s", session->scratch, g_strerror(errno));
    if (ok) {
        server.job = job_start(serve, &server, -1);
        ok = session->repeat(session, &(struct repeater){1, run, &server}, error);
        job_cancel(server.job);
        job_finish(server.job, NULL);
        process_end_clear(&server.end);
    }
    close(server.requests);
    close(server.answers);
    return ok;
}
