#pragma once

#include <stddef.h>

// How many threads are worth starting.
size_t parallel_width(void);

// Calls `work` for each index below `count`, on several threads, and waits for all of them.
// Inside such a call it stays on the calling thread.
void parallel_for(size_t count, void (*work)(size_t index, void *context), void *context);

// Calls `work` on a stack that has room for some hundred thousand calls, and waits for it.
void call_on_deep_stack(void *(*work)(void *context), void *context);
