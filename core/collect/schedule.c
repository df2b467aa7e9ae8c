#include "collect/schedule.h"

#include "base/job.h"

enum {
    MAX_JOBS = 256
};

enum state {
    LEFT_OUT,
    WAITING,
    RUNNING,
    DONE
};

struct slot {
    struct task *task;
    enum state state;
    index_vec after;   // the tasks that go first, if they run at all
    index_vec helpers; // the tasks that must run if this one does
    index_vec set_ups; // those of them that it cannot do without
    index_vec locks;
};

struct schedule {
    struct session *session;
    task_performer *perform;
    VEC(struct slot) slots;
    index_vec queue;
    size_t first_waiting, running;
    bool is_serial_running;
    uint64_t *held; // locks
    GMutex lock;
    GCond changed;
    GError *error;
};

static bool share_a_word(char *const *first, char *const *second) {
    for (; first && *first; first++)
        if (words_have(second, *first))
            return true;
    return false;
}

static void link_fixture(struct schedule *schedule, uint32_t fixture) {
    const struct task *task = schedule->slots.items[fixture].task;
    VEC_EACH(user, &schedule->slots) {
        if (share_a_word(task->fixtures_set_up, user->task->fixtures_needed)) {
            VEC_PUSH(&user->after, fixture);
            VEC_PUSH(&user->helpers, fixture);
            VEC_PUSH(&user->set_ups, fixture);
        }
        if (share_a_word(task->fixtures_cleaned_up, user->task->fixtures_needed) ||
            share_a_word(task->fixtures_cleaned_up, user->task->fixtures_set_up)) {
            VEC_PUSH(&schedule->slots.items[fixture].after,
                     (uint32_t)(user - schedule->slots.items));
            VEC_PUSH(&user->helpers, fixture);
        }
    }
}

static void link_tasks(struct schedule *schedule, task_vec *tasks) {
    g_auto(Names) names = {0};
    g_auto(Names) locks = {0};
    VEC_EACH(task, tasks) {
        text_replace(&task->name, names_add_unique(&names, task->name));
        task->is_only_one = tasks->count == 1;
        VEC_PUSH(&schedule->slots, (struct slot){.task = task});
    }
    VEC_EACH(slot, &schedule->slots) {
        for (char **name = slot->task->after; name && *name; name++) {
            uint32_t earlier = names_find(&names, *name);
            if (earlier != NONE)
                VEC_PUSH(&slot->after, earlier);
            if (earlier != NONE && !slot->task->fixtures_cleaned_up)
                VEC_PUSH(&slot->helpers, earlier);
        }
        for (char **name = slot->task->locks; name && *name; name++)
            VEC_PUSH(&slot->locks, names_add(&locks, *name));
        if (slot->task->fixtures_set_up || slot->task->fixtures_cleaned_up)
            link_fixture(schedule, (uint32_t)(slot - schedule->slots.items));
    }
    schedule->held = bitset_new(locks.strings.count);
}

static void enqueue(struct schedule *schedule, uint32_t index, bool is_helper) {
    struct slot *slot = &schedule->slots.items[index];
    if (slot->state != LEFT_OUT)
        return;
    slot->state = WAITING;
    slot->task->is_helper = is_helper;
    slot->task->expected = recorder_expected(schedule->session->recorder, slot->task->name);
    VEC_PUSH(&schedule->queue, index);
}

static bool is_ready(const struct schedule *schedule, const struct slot *slot) {
    if (slot->state != WAITING || schedule->is_serial_running ||
        (slot->task->is_serial && schedule->running > 0))
        return false;
    VEC_EACH(lock, &slot->locks)
        if (bitset_has(schedule->held, *lock))
            return false;
    VEC_EACH(earlier, &slot->after)
        if (schedule->slots.items[*earlier].state == WAITING ||
            schedule->slots.items[*earlier].state == RUNNING)
            return false;
    return true;
}

static struct slot *queued(const struct schedule *schedule, size_t position) {
    return &schedule->slots.items[schedule->queue.items[position]];
}

// Waits until a task may start. NULL when none is left.
static struct slot *wait_for_turn(struct schedule *schedule) {
    for (; !schedule->error; g_cond_wait(&schedule->changed, &schedule->lock)) {
        while (schedule->first_waiting < schedule->queue.count &&
               queued(schedule, schedule->first_waiting)->state != WAITING)
            schedule->first_waiting++;
        if (schedule->first_waiting == schedule->queue.count)
            break;
        for (size_t i = schedule->first_waiting; i < schedule->queue.count; i++)
            if (is_ready(schedule, queued(schedule, i)))
                return queued(schedule, i);
        // Tasks that wait for each other in a circle go in their order.
        if (schedule->running == 0)
            return queued(schedule, schedule->first_waiting);
    }
    return NULL;
}

static void set_running(struct schedule *schedule, struct slot *slot, bool is_running) {
    slot->state = is_running ? RUNNING : DONE;
    schedule->running += is_running ? 1 : (size_t)-1;
    schedule->is_serial_running = is_running && slot->task->is_serial;
    VEC_EACH(lock, &slot->locks)
        (is_running ? bitset_add : bitset_remove)(schedule->held, *lock);
}

static char *find_obstacle(const struct schedule *schedule, const struct slot *slot) {
    VEC_EACH(index, &slot->set_ups) {
        const struct task *set_up = schedule->slots.items[*index].task;
        if (set_up->verdict == VERDICT_FAILED || set_up->verdict == VERDICT_UNKNOWN)
            return g_strdup_printf("Its fixture %s failed.", set_up->name);
    }
    return slot->task->arguments ? NULL : g_strdup("Its program or one of its files is missing.");
}

static bool take_turn(struct schedule *schedule, struct task *task, char *obstacle,
                      GError **error) {
    struct session *session = schedule->session;
    if (!obstacle && !task->is_disabled)
        return schedule->perform(session, task, error);
    task->verdict = task->is_disabled ? VERDICT_SKIPPED : VERDICT_UNKNOWN;
    recorder_lock(session->recorder);
    task_record(session, task,
                (struct run){.name = task->name,
                             .verdict = task->verdict,
                             .output = task->is_disabled ? NULL : obstacle});
    recorder_unlock(session->recorder);
    return true;
}

static void *work(void *context, struct progress *unused, GError **never) {
    struct schedule *schedule = context;
    g_mutex_lock(&schedule->lock);
    for (struct slot *slot; (slot = wait_for_turn(schedule));) {
        set_running(schedule, slot, true);
        g_autofree char *obstacle = find_obstacle(schedule, slot);
        g_mutex_unlock(&schedule->lock);
        g_autoptr(GError) error = NULL;
        if (take_turn(schedule, slot->task, obstacle, &error))
            progress_advance(schedule->session->progress, slot->task->expected, &error);
        g_mutex_lock(&schedule->lock);
        set_running(schedule, slot, false);
        if (!schedule->error)
            schedule->error = g_steal_pointer(&error);
        g_cond_broadcast(&schedule->changed);
    }
    g_mutex_unlock(&schedule->lock);
    return NULL;
}

// Adds the helpers of what is queued, runs it all, and empties the queue.
static void run_queue(struct schedule *schedule, const char *stage, uint32_t jobs) {
    uint64_t total = 0;
    for (size_t i = 0; i < schedule->queue.count; i++) {
        total += queued(schedule, i)->task->expected;
        VEC_EACH(helper, &queued(schedule, i)->helpers)
            enqueue(schedule, *helper, true);
    }
    progress_begin(schedule->session->progress, stage, total);
    VEC(struct job *) others = {0};
    while (others.count + 1 < MIN(MIN(jobs, MAX_JOBS), schedule->queue.count))
        VEC_PUSH(&others, job_start(work, schedule, -1));
    work(schedule, NULL, NULL);
    VEC_EACH(job, &others)
        job_finish(*job, NULL);
    VEC_FREE(&others);
    VEC_EACH(slot, &schedule->slots)
        slot->state = LEFT_OUT;
    schedule->queue.count = schedule->first_waiting = 0;
}

static void enqueue_shard(struct schedule *schedule, bool failed_before) {
    const struct session *session = schedule->session;
    for (uint32_t i = 0; i < schedule->slots.count; i++) {
        const char *name = schedule->slots.items[i].task->name;
        if ((!session->shard_count || i % session->shard_count == session->shard - 1) &&
            names_find(recorder_kept(session->recorder), name) == NONE &&
            (names_find(recorder_failed_before(session->recorder), name) != NONE) == failed_before)
            enqueue(schedule, i, false);
    }
}

bool schedule_run(struct session *session, task_vec *tasks, uint32_t jobs, task_performer *perform,
                  GError **error) {
    struct schedule schedule = {.session = session, .perform = perform};
    g_mutex_init(&schedule.lock);
    g_cond_init(&schedule.changed);
    link_tasks(&schedule, tasks);
    enqueue_shard(&schedule, true);
    enqueue_shard(&schedule, false);
    run_queue(&schedule, STAGE_TESTING, session->recipe->jobs ? session->recipe->jobs : jobs);

    g_auto(Names) failing = {0};
    recorder_begin_reruns(session->recorder, &failing);
    for (uint32_t i = 0; i < schedule.slots.count; i++)
        if (names_find(&failing, tasks->items[i].name) != NONE)
            enqueue(&schedule, i, false);
    if (!schedule.error)
        run_queue(&schedule, STAGE_RETESTING, 1);

    VEC_EACH(slot, &schedule.slots) {
        VEC_FREE(&slot->after);
        VEC_FREE(&slot->helpers);
        VEC_FREE(&slot->set_ups);
        VEC_FREE(&slot->locks);
    }
    VEC_FREE(&schedule.slots);
    VEC_FREE(&schedule.queue);
    g_free(schedule.held);
    g_cond_clear(&schedule.changed);
    g_mutex_clear(&schedule.lock);
    return error_pass(error, &schedule.error);
}
