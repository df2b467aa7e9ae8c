#include "collect/session.h"

#include "base/embed.h"
#include "base/janitor.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

EMBED_FILE(preload_image, "build/preload.so");

// It lives in memory, because the temporary folder may forbid running what is in it.
char *preload_library(GError **error) {
    static atomic_int kept = -1;
    if (kept < 0) {
        int descriptor = memfd_create("hotline-preload", MFD_CLOEXEC);
        ssize_t size = preload_image_end - preload_image;
        if (write(descriptor, preload_image, (size_t)size) != size) {
            fail(error, "cannot unpack the library that measures tests: %s", g_strerror(errno));
            return NULL;
        }
        kept = descriptor;
    }
    return g_strdup_printf("/proc/%d/fd/%d", getpid(), kept);
}

bool session_open(struct session *session, GError **error) {
    if (!(session->scratch = scratch_new(error)) || !(session->library = preload_library(error)))
        return false;
    session->environment = g_get_environ();
    environment_set(&session->environment, "GCOV_PREFIX", "%s/unused", session->scratch);
    environment_set(&session->environment, "GCOV_PREFIX_STRIP", "0");
    return true;
}

void session_close(struct session *session) {
    scratch_remove(session->scratch);
    g_free(session->scratch);
    g_strfreev(session->environment);
    g_free(session->library);
    g_free(session->build);
}

char *session_new_folder(struct session *session, GError **error) {
    g_autofree char *folder = g_strdup_printf("%s/%u", session->scratch, session->folders++);
    return folder_create(folder, error) ? g_steal_pointer(&folder) : NULL;
}

double session_timeout(const struct session *session, double projects) {
    if (session->recipe->timeout > 0)
        return session->recipe->timeout;
    return projects > 0 ? projects : DEFAULT_TIMEOUT;
}

bool session_do(const struct session *session, const char *folder, char *const *command,
                GError **error) {
    g_autofree char *output = process_output(&(struct process){.arguments = command,
                                                               .folder = folder,
                                                               .environment = session->environment,
                                                               .progress = session->progress},
                                             error);
    return output != NULL;
}

char *session_ask(const struct session *session, const char *folder, char *const *command,
                  GError **error) {
    char *output = process_output(&(struct process){.arguments = command,
                                                    .folder = folder,
                                                    .environment = session->environment,
                                                    .progress = session->progress,
                                                    .hides_errors = true,
                                                    .output_limit = LONGEST_LISTING},
                                  NULL);
    if (!output && session_do(session, folder, command, error))
        fail(error, "%s: failed, and then did not. Try again.", command[0]);
    return output;
}
