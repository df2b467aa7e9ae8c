// How much longer a search may go on. Counting work, not time, gives the same result on any
// machine.
#pragma once

#include "base/progress.h"

// Work is in evaluated terms, of which a core does about this many in a second.
#define WORK_IN_A_SECOND INT64_C(150000000)

typedef struct budget {
    int64_t work;
    int64_t deadline; // monotonic microseconds; 0 for none
    struct progress *progress;
    int64_t unwatched; // work since the clock was last read
    int64_t granted;   // to a share
} Budget;

static inline Budget budget_of_work(double seconds, struct progress *progress) {
    return (Budget){.work = (int64_t)(seconds * WORK_IN_A_SECOND), .progress = progress};
}

static inline Budget budget_of_time(double seconds, struct progress *progress) {
    return (Budget){INT64_MAX, g_get_monotonic_time() + (int64_t)(seconds * G_USEC_PER_SEC),
                    .progress = progress};
}

// False once it is spent.
static inline bool budget_spend(Budget *budget, size_t work) {
    budget->work -= (int64_t)work;
    budget->unwatched += (int64_t)work;
    if (budget->unwatched > WORK_IN_A_SECOND / 10000) {
        budget->unwatched = 0;
        if (!progress_advance(budget->progress, 0, NULL) ||
            (budget->deadline && g_get_monotonic_time() > budget->deadline))
            budget->deadline = -1;
    }
    return budget->work > 0 && budget->deadline >= 0;
}

// A part of the budget, to be paid for with budget_settle.
static inline Budget budget_share(const Budget *whole, int64_t work) {
    Budget share = *whole;
    share.work = MIN(work, whole->work);
    share.granted = share.work;
    return share;
}

static inline bool budget_settle(Budget *whole, const Budget *share) {
    return budget_spend(whole, (size_t)(share->granted - share->work));
}
