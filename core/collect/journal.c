#include "collect/journal.h"

#include "base/json.h"
#include "base/tail.h"
#include "collect/debugger.h"

enum {
    GRACE_SECONDS = 10,
    QUIET_LIMIT = 10 * DEFAULT_TIMEOUT,
    LINES_AFTER_A_CRASH = 80
};

// A test that has started.
struct running {
    char *name, *origin;
    double since;
    cJSON *covers;
};

struct journal {
    struct session *session;
    const struct adapter *adapter;
    Tail tail;
    VEC(struct running) running;
    Names done;
    double now, last_record;
    size_t ended;
    bool was_cut_short; // so tests may be left to run
};

static void cover_file(Builder *builder, const char *kind, const cJSON *numbers) {
    uint32_t file = builder_file(builder, numbers->string);
    bool is_line = strcmp(kind, "lines") == 0;
    for (const cJSON *first = numbers->child; first && (is_line || first->next);
         first = is_line ? first->next : first->next->next) {
        uint32_t line = (uint32_t)CLAMP(first->valueint, 0, SPECTRUM_MAX_LINE);
        uint32_t detail =
            is_line ? 0 : (uint32_t)CLAMP(first->next->valueint, 0, SPECTRUM_MAX_LINE);
        builder_record(builder, is_line ? LAYER_LINE : LAYER_BRANCH, file, line, detail, true);
        if (strcmp(kind, "arcs") == 0) {
            builder_record(builder, LAYER_LINE, file, line, 0, true);
            builder_record(builder, LAYER_LINE, file, detail, 0, true);
        }
    }
}

static void cover(Builder *builder, const cJSON *record) {
    static const char *const kinds[] = {"lines", "arcs", "branches"};
    const cJSON *numbers = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        cJSON_ArrayForEach(numbers, json_member(record, kinds[i]))
            if (numbers->string)
                cover_file(builder, kinds[i], numbers);
}

static struct running *find_running(const struct journal *journal, const char *name) {
    VEC_EACH(test, &journal->running)
        if (g_strcmp0(test->name, name) == 0)
            return test;
    return NULL;
}

static void forget(struct journal *journal, struct running *test) {
    if (!test)
        return;
    g_free(test->name);
    g_free(test->origin);
    cJSON_Delete(test->covers);
    *test = journal->running.items[--journal->running.count];
}

// `record` is NULL for a test that died.
static void end_test(struct journal *journal, struct run test, const cJSON *record) {
    struct session *session = journal->session;
    struct running *started = find_running(journal, test.name);
    const cJSON *covers = started ? started->covers : NULL;
    test.has_coverage = test.verdict != VERDICT_UNKNOWN &&
                        (cJSON_GetArraySize(covers) > 0 || json_member(record, "lines") ||
                         json_member(record, "arcs"));
    recorder_lock(session->recorder);
    // A class stays open until the adapter says that it has finished.
    recorder_set_open(session->recorder, test.origin, strcmp(test.origin, test.name) != 0);
    recorder_add(session->recorder, &test);
    cover(recorder_builder(session->recorder), record);
    cJSON_ArrayForEach(record, covers)
        cover(recorder_builder(session->recorder), record);
    recorder_unlock(session->recorder);
    names_add(&journal->done, test.name);
    progress_advance(session->progress, 1, NULL);
    journal->ended++;
    forget(journal, started);
}

static void read_end(struct journal *journal, const cJSON *record) {
    struct run test = {.name = (char *)json_text(record, "end"),
                       .origin = (char *)json_text(record, "origin"),
                       .output = (char *)json_text(record, "output"),
                       .verdict = verdict_named(json_text(record, "verdict"))};
    test.origin = test.origin ? test.origin : test.name;
    g_auto(GStrv) arguments = json_words(json_member(record, "debug"));
    if (arguments[0])
        debugger_remember(journal->session->root, test.name,
                          &(struct debug_target){.is_python = true,
                                                 .arguments = arguments + 1,
                                                 .folder = arguments[0]});
    journal->was_cut_short |= cJSON_IsTrue(json_member(record, "last"));
    end_test(journal, test, record);
}

static void read_record(struct journal *journal, const char *line) {
    g_autoptr(cJSON) record = cJSON_Parse(line);
    struct progress *progress = journal->session->progress;
    const char *start = json_text(record, "start");
    struct running *covering = find_running(journal, json_text(record, "cover"));
    if (json_text(record, "end")) {
        read_end(journal, record);
    } else if (start) {
        VEC_PUSH(&journal->running,
                 (struct running){.name = g_strdup(start),
                                  .origin = g_strdup(json_text(record, "origin")
                                                         ? json_text(record, "origin")
                                                         : start),
                                  .since = journal->now,
                                  .covers = cJSON_CreateArray()});
    } else if (covering) {
        cJSON_AddItemToArray(covering->covers, g_steal_pointer(&record));
    } else if (json_text(record, "finished")) {
        recorder_set_open(journal->session->recorder, json_text(record, "finished"), false);
    } else if (json_member(record, "plan") && progress) {
        progress->total += (uint64_t)MAX(json_number_or(record, "plan", 0), 0);
    } else {
        forget(journal, find_running(journal, json_text(record, "abandon")));
    }
}

static bool is_overdue(void *context, double seconds) {
    struct journal *journal = context;
    journal->now = seconds;
    for (const char *line; (line = tail_line(&journal->tail)); journal->last_record = seconds)
        read_record(journal, line);
    double limit = session_timeout(journal->session, 0);
    VEC_EACH(test, &journal->running)
        if (seconds - test->since > limit + (journal->adapter->timeout_signal ? 0 : GRACE_SECONDS))
            return true;
    return seconds - journal->last_record > MAX(limit, QUIET_LIMIT);
}

static void add_names(cJSON *orders, const char *key, const struct names *names) {
    cJSON *array = cJSON_AddArrayToObject(orders, key);
    VEC_EACH(name, &names->strings)
        cJSON_AddItemToArray(array, cJSON_CreateString(*name));
}

static bool write_orders(const struct journal *journal, const cJSON *base, const char *path,
                         GError **error) {
    const struct session *session = journal->session;
    g_autoptr(cJSON) orders = cJSON_Duplicate(base, true);
    cJSON_AddStringToObject(orders, "journal", journal->tail.path);
    cJSON_AddStringToObject(orders, "root", session->root);
    cJSON_AddNumberToObject(orders, "timeout", session_timeout(session, 0));
    cJSON_AddNumberToObject(orders, "jobs", session->recipe->jobs);
    cJSON_AddNumberToObject(orders, "shard", session->shard);
    cJSON_AddNumberToObject(orders, "shard_count", session->shard_count);
    add_names(orders, "done", &journal->done);
    add_names(orders, "first", recorder_failed_before(session->recorder));
    g_autofree char *text = cJSON_PrintUnformatted(orders);
    return file_put(path, text, strlen(text), 0600, error);
}

static void end_the_dead(struct journal *journal, const ProcessEnd *end) {
    while (journal->running.count > 0) {
        struct running *test = VEC_LAST(&journal->running);
        g_autofree char *cause =
            end->was_overdue
                ? g_strdup_printf("Timed out after %g s", session_timeout(journal->session, 0))
                : g_strdup_printf("Its process ended with status %d", end->status);
        g_autofree char *output =
            g_strconcat(last_lines(end->output->str, LINES_AFTER_A_CRASH), "\n", cause, NULL);
        end_test(journal,
                 (struct run){.name = test->name,
                              .origin = test->origin,
                              .verdict = VERDICT_FAILED,
                              .output = output},
                 NULL);
        journal->was_cut_short = true;
    }
}

static bool check_end(const struct journal *journal, const ProcessEnd *end, GError **error) {
    if (journal->was_cut_short || journal->adapter->is_normal_end(end->status))
        return true;
    g_autofree char *command = command_text(journal->adapter->command);
    g_autofree char *output = text_plain_output(last_lines(end->output->str, LINES_AFTER_A_CRASH));
    if (journal->ended == 0)
        return fail(error, "`%.300s` failed with status %d:\n%s", command, end->status, output);
    recorder_lock(journal->session->recorder);
    recorder_add(journal->session->recorder,
                 &(struct run){.name = "the rest of the suite", .origin = "", .output = output});
    recorder_unlock(journal->session->recorder);
    return true;
}

// A test that kills its process is the last of that process, and a new one carries on.
static bool run_pass(struct journal *journal, const cJSON *orders, GError **error) {
    struct session *session = journal->session;
    do {
        g_autofree char *folder = session_new_folder(session, error);
        if (!folder)
            return false;
        g_autofree char *path = g_build_filename(folder, "orders.json", NULL);
        g_auto(GStrv) environment = environment_with(journal->adapter->environment, NULL);
        environment_set(&environment, "HOTLINE_ORDERS", "%s", path);
        tail_clear(&journal->tail);
        journal->tail.path = g_build_filename(folder, "journal", NULL);
        journal->was_cut_short = false;
        journal->last_record = 0;
        if (session->progress)
            session->progress->total = session->progress->done;
        g_auto(ProcessEnd) end = {0};
        if (!write_orders(journal, orders, path, error) ||
            !process_run(&(struct process){.arguments = journal->adapter->command,
                                           .folder = session->recipe->folder,
                                           .environment = environment,
                                           .progress = session->progress,
                                           .is_overdue = is_overdue,
                                           .context = journal,
                                           .last_signal = journal->adapter->timeout_signal},
                         &end, error))
            return false;
        is_overdue(journal, journal->now);
        end_the_dead(journal, &end);
        if (!check_end(journal, &end, error))
            return false;
    } while (journal->was_cut_short);
    return true;
}

static cJSON *order_reruns(Recorder *recorder) {
    g_auto(Names) origins = {0};
    g_auto(Names) failing = {0};
    g_auto(Names) crashed = {0};
    recorder_begin_reruns(recorder, &origins);
    VEC_EACH(run, &builder_peek(recorder_builder(recorder))->runs) {
        if (run->verdict == VERDICT_FAILED)
            names_add(&failing, run->name);
        if (run->verdict == VERDICT_FAILED && !run->has_coverage)
            names_add(&crashed, run->name);
    }
    cJSON *orders = origins.strings.count > 0 ? cJSON_CreateObject() : NULL;
    if (orders) {
        add_names(orders, "alone", &failing);
        add_names(orders, "crashed", &crashed);
    }
    return orders;
}

bool journal_run(struct session *session, const struct adapter *adapter, GError **error) {
    struct journal journal = {.session = session, .adapter = adapter};
    VEC_EACH(origin, &recorder_kept(session->recorder)->strings)
        names_add(&journal.done, *origin);
    g_autoptr(cJSON) orders = cJSON_CreateObject();
    progress_begin(session->progress, STAGE_TESTING, 0);
    bool ok = run_pass(&journal, orders, error);
    names_clear(&journal.done);
    g_autoptr(cJSON) reruns = ok ? order_reruns(session->recorder) : NULL;
    if (reruns) {
        progress_begin(session->progress, STAGE_RETESTING, 0);
        ok = run_pass(&journal, reruns, error);
    }
    while (journal.running.count > 0)
        forget(&journal, journal.running.items);
    VEC_FREE(&journal.running);
    names_clear(&journal.done);
    tail_clear(&journal.tail);
    return ok;
}
