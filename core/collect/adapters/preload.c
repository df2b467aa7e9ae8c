// Preloaded into C and C++ tests. In a test program that runs many cases, standard output becomes a
// stream that saves the counters at each result line; a case's own are the difference.
#include "collect/adapters/preload.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <regex.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    LONGEST_LINE = 2000,
    LONGEST_FOLDER = PATH_MAX / 2
};

struct pattern {
    const char *text;
    regex_t compiled;
    bool is_compiled;
};

static char folder[LONGEST_FOLDER];
static char prefix[PATH_MAX];

static struct {
    pid_t id; // 0 when this process is not watched
    FILE *stream, *original;
    struct pattern results, notes;
    char line[LONGEST_LINE + 1];
    size_t length;
    bool in_colour;
    long result_count, pause_after;
    bool carries_on;
} watched;

void log_event(enum protocol_event event, const char *format, ...) {
    char text[PATH_MAX + 64];
    va_list values;
    va_start(values, format);
    size_t length = (size_t)snprintf(text, sizeof text, "%d %c", getpid(), event);
    vsnprintf(text + length, sizeof text - length - 1, format, values);
    va_end(values);
    for (length = 0; text[length]; length++)
        if (text[length] == '\n')
            text[length] = ' ';
    text[length++] = '\n';

    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/events", folder);
    int descriptor = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    if (descriptor >= 0) {
        (void)!write(descriptor, text, length);
        close(descriptor);
    }
}

const char *final_prefix(void) {
    return prefix;
}

static bool line_matches(struct pattern *pattern) {
    if (!pattern->is_compiled && pattern->text)
        pattern->is_compiled =
            regcomp(&pattern->compiled, pattern->text, REG_EXTENDED | REG_NOSUB) == 0;
    return pattern->is_compiled && regexec(&pattern->compiled, watched.line, 0, NULL, 0) == 0;
}

static void end_line(void) {
    watched.line[watched.length] = '\0';
    watched.length = 0;
    if (!line_matches(&watched.results)) {
        if (line_matches(&watched.notes))
            log_event(EVENT_NOTE, "%s", watched.line);
        return;
    }
    char own[PATH_MAX];
    char more[PATH_MAX];
    snprintf(own, sizeof own, "%s/%d.%ld", folder, watched.id, ++watched.result_count);
    snprintf(more, sizeof more, "%s/%d.%ld.more", folder, watched.id, watched.result_count);
    if (watched.result_count == watched.pause_after)
        raise(SIGINT);
    if (watched.pause_after)
        return;
    (void)rename(prefix, more);
    log_event(EVENT_RESULT, "%d%s", save_counters(own), watched.line);
}

static void see(char character) {
    if (character == '\n')
        end_line();
    else if (character == '\033' || watched.in_colour)
        watched.in_colour = character == '\033' || character == '[' || character < '@';
    else if (character != '\r' && watched.length < LONGEST_LINE)
        watched.line[watched.length++] = character;
}

static ssize_t write_output(void *cookie, const char *bytes, size_t size) {
    int saved_errno = errno;
    for (size_t done = 0; done < size;) {
        ssize_t written = write(STDOUT_FILENO, bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return (ssize_t)done;
        done += written < 0 ? 0 : (size_t)written;
    }
    // A child that the harness forked has its own counters, which are saved when it ends.
    for (size_t i = 0; i < size && getpid() == watched.id;)
        do
            see(bytes[i++]);
        while (i < size && bytes[i - 1] != '\n');
    errno = saved_errno;
    return (ssize_t)size;
}

// A stream of our kind cannot be reopened, so the program gets its own back.
__attribute__((visibility("default"))) FILE *freopen(const char *path, const char *mode,
                                                     FILE *stream) {
    FILE *(*reopen)(const char *, const char *, FILE *) = dlsym(RTLD_NEXT, "freopen");
    if (stream && stream == watched.stream) {
        fflush(stream);
        stream = stdout = watched.original;
    }
    return reopen(path, mode, stream);
}

// This is registered before any other handler, so it runs after the counters are written.
static void log_exit(int status, void *context) {
    if (getpid() != watched.id)
        return;
    log_event(EVENT_EXIT, "%d", status & UCHAR_MAX);
    if (status != 0) {
        fflush(NULL);
        end_quietly();
    }
}

void end_quietly(void) {
    if (getpid() == watched.id && watched.carries_on && watched.result_count > 0)
        _exit(EXIT_SUCCESS);
}

// Output that a test compares is never touched. Automake sends a test's own to a .log file.
static bool writes_to_hotline(const char *pipe) {
    struct stat status;
    char text[PATH_MAX] = "";
    if (!pipe || fstat(STDOUT_FILENO, &status) != 0)
        return false;
    snprintf(text, sizeof text, "%lu:%lu", (unsigned long)status.st_dev,
             (unsigned long)status.st_ino);
    if (strcmp(text, pipe) == 0)
        return true;
    ssize_t length = readlink("/proc/self/fd/1", text, sizeof text - 1);
    return getenv("MAKELEVEL") && length > 4 && memcmp(text + length - 4, ".log", 4) == 0;
}

// greatest names the cases that pass only when asked to.
static void restart_verbosely(int count, char **arguments) {
    char **more = calloc((size_t)count + 2, sizeof *more);
    if (more && strcmp(arguments[count - 1], "-v") != 0) {
        memcpy(more, arguments, (size_t)count * sizeof *more);
        more[count] = "-v";
        execv("/proc/self/exe", more);
    }
    free(more);
}

static void watch(int count, char **arguments) {
    if (uses_greatest())
        restart_verbosely(count, arguments);
    char place[PATH_MAX];
    watched.id = getpid();
    watched.results.text = getenv(PROTOCOL_RESULTS);
    watched.notes.text = getenv(PROTOCOL_NOTES);
    watched.carries_on = getenv(PROTOCOL_CARRY_ON);
    unsetenv(PROTOCOL_WATCH);
    snprintf(prefix, sizeof prefix, "%s/%d.live", folder, watched.id);
    setenv("GCOV_PREFIX", prefix, true);
    log_event(EVENT_FOLDER, "%s", getcwd(place, sizeof place) ? place : "");
    for (; *arguments; arguments++)
        log_event(EVENT_ARGUMENT, "%s", *arguments);

    watched.original = stdout;
    watched.stream = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_output});
    if (watched.stream) {
        watched.stream->_fileno = STDOUT_FILENO;
        setvbuf(watched.original, NULL, _IOLBF, 0);
        setvbuf(watched.stream, NULL, _IOLBF, 0);
        stdout = watched.stream;
    }
    on_exit(log_exit, NULL);
}

__attribute__((constructor)) static void start(int count, char **arguments) {
    const char *events = getenv(PROTOCOL_FOLDER);
    const char *counters = getenv("GCOV_PREFIX");
    const char *pause = getenv(PROTOCOL_PAUSE);
    if (!events || !counters)
        return;
    snprintf(folder, sizeof folder, "%s", events);
    snprintf(prefix, sizeof prefix, "%s", counters);
    watched.pause_after = pause ? strtol(pause, NULL, 10) : 0;
    if (!pause)
        catch_faults();
    if ((pause || writes_to_hotline(getenv(PROTOCOL_WATCH))) && has_counters())
        watch(count, arguments);
}
