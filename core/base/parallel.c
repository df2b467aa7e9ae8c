#include "base/parallel.h"

#include <glib.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdbool.h>

enum {
    MAX_THREADS = 16,
    SPIN_MICROSECONDS = 300,
    DEEP_STACK = 256 << 20
};

struct loop {
    void (*work)(size_t index, void *context);
    void *context;
    size_t count;
    atomic_size_t next;
};

static _Thread_local bool inside_loop;

size_t parallel_width(void) {
    cpu_set_t allowed;
    if (inside_loop || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 1;
    return (size_t)MIN(CPU_COUNT(&allowed), MAX_THREADS);
}

static void *take_turns(void *argument) {
    struct loop *loop = argument;
    bool was_inside = inside_loop;
    inside_loop = was_inside || loop->count > 1;
    for (size_t index = loop->next++; index < loop->count; index = loop->next++)
        loop->work(index, loop->context);
    inside_loop = was_inside;
    return NULL;
}

void parallel_for(size_t count, void (*work)(size_t index, void *context), void *context) {
    struct loop loop = {.work = work, .context = context, .count = count};
    pthread_t helpers[MAX_THREADS];
    size_t width = MIN(count, parallel_width());
    size_t started = 0;
    while (started + 1 < width && pthread_create(&helpers[started], NULL, take_turns, &loop) == 0)
        started++;
    take_turns(&loop);
    // A core that has gone to sleep takes longer to wake than a helper usually needs to finish.
    int64_t patience = started > 0 ? g_get_monotonic_time() + SPIN_MICROSECONDS : 0;
    for (size_t i = 0; i < started; i++) {
        bool is_joined = false;
        while (!is_joined && g_get_monotonic_time() < patience)
            is_joined = pthread_tryjoin_np(helpers[i], NULL) == 0;
        if (!is_joined)
            pthread_join(helpers[i], NULL);
    }
}

void call_on_deep_stack(void *(*work)(void *context), void *context) {
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, DEEP_STACK);
    pthread_t thread = 0;
    int problem = pthread_create(&thread, &attributes, work, context);
    if (problem)
        g_error("cannot start a thread: %s", g_strerror(problem));
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}
