#include "base/read_ahead.h"

#include <glib.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

enum {
    BLOCKS = 4
};

struct block {
    char bytes[READ_AHEAD_SIZE];
    int length;
    z_off_t offset;
};

struct read_ahead {
    gzFile file;
    pthread_t thread;
    sem_t full, empty;
    atomic_bool stopping;
    size_t taken;
    struct block blocks[BLOCKS];
};

static void wait_for(sem_t *semaphore) {
    while (sem_wait(semaphore) != 0)
        continue;
}

static void *unpack(void *argument) {
    struct read_ahead *ahead = argument;
    for (size_t next = 0;; next++) {
        wait_for(&ahead->empty);
        if (ahead->stopping)
            return NULL;
        struct block *block = &ahead->blocks[next % BLOCKS];
        int length = block->length = gzread(ahead->file, block->bytes, READ_AHEAD_SIZE);
        block->offset = gzoffset(ahead->file);
        sem_post(&ahead->full);
        if (length < READ_AHEAD_SIZE)
            return NULL;
    }
}

struct read_ahead *read_ahead_start(gzFile file) {
    struct read_ahead *ahead = g_new0(struct read_ahead, 1);
    ahead->file = file;
    sem_init(&ahead->full, 0, 0);
    sem_init(&ahead->empty, 0, BLOCKS);
    if (pthread_create(&ahead->thread, NULL, unpack, ahead) != 0)
        g_clear_pointer(&ahead, g_free);
    return ahead;
}

int read_ahead_take(struct read_ahead *ahead, char *buffer, z_off_t *offset) {
    wait_for(&ahead->full);
    const struct block *block = &ahead->blocks[ahead->taken++ % BLOCKS];
    int length = block->length;
    memcpy(buffer, block->bytes, (size_t)MAX(length, 0));
    *offset = block->offset;
    sem_post(&ahead->empty);
    return length;
}

void read_ahead_stop(struct read_ahead *ahead) {
    if (!ahead)
        return;
    ahead->stopping = true;
    sem_post(&ahead->empty);
    pthread_join(ahead->thread, NULL);
    g_free(ahead);
}
