// Tells TSan of the order that GLib's locks and counts impose, which it cannot see in the library.
// The build with TSan includes this in every file.
#pragma once

#include <glib.h>
#include <sanitizer/tsan_interface.h>

#define g_mutex_lock(lock) (g_mutex_lock(lock), __tsan_acquire(lock))
#define g_mutex_unlock(lock) (__tsan_release(lock), g_mutex_unlock(lock))
#define g_cond_wait(change, lock) \
    (__tsan_release(lock), g_cond_wait(change, lock), __tsan_acquire(lock))

static inline void *once_in_order(GOnce *once, GThreadFunc work, void *context) {
    static GRecMutex lock;
    g_rec_mutex_lock(&lock);
    __tsan_acquire(&lock);
    void *result = g_once(once, work, context);
    __tsan_release(&lock);
    g_rec_mutex_unlock(&lock);
    return result;
}
#undef g_once
#define g_once once_in_order

#undef g_once_init_leave
#define g_once_init_leave(place, value) \
    (__tsan_release(place), g_once_init_leave(place, (gsize)(value)))

static inline void release_in_order(void *box, GDestroyNotify clear) {
    static GRecMutex lock;
    g_rec_mutex_lock(&lock);
    __tsan_acquire(&lock);
    g_atomic_rc_box_release_full(box, clear);
    __tsan_release(&lock);
    g_rec_mutex_unlock(&lock);
}
#define g_atomic_rc_box_release_full release_in_order
