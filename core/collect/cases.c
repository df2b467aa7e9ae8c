// Follows the preloaded library's events, and records each case as its result line goes by.
#include "collect/adapters/protocol.h"
#include "collect/attempt.h"
#include "collect/debugger.h"
#include "spectrum/results.h"

bool attempt_read_counters(struct attempt *attempt, Counters *counters, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *name = g_strdup_vprintf(format, values);
    va_end(values);
    g_autofree char *folder = g_build_filename(attempt->folder, name, NULL);
    bool is_cut_off = false;
    if (!attempt->error)
        gcov_read(attempt->session->gcov, folder, counters, &is_cut_off, &attempt->error);
    files_remove(folder);
    return !is_cut_off;
}

void attempt_cover(struct attempt *attempt, Counters *before, Counters *after,
                   const frame_vec *stack) {
    if (!attempt->error)
        gcov_cover(attempt->session->gcov, before, after, stack, &attempt->error);
}

const char *attempt_name_case(struct attempt *attempt, struct program *program, const char *name) {
    const struct task *task = attempt->task;
    if (!program->label && task->is_only_one && attempt->case_count == 0)
        program->label = g_strdup("");
    else if (!program->label)
        program->label = g_strconcat(
            task->kind == TASK_SUITE ? path_base(program->arguments[0]) : task->name, "::", NULL);
    program->cases++;
    attempt->case_count++;
    bool is_named = name && *name && strcmp(name, "0") != 0;
    g_autofree char *full = is_named ? g_strconcat(program->label, name, NULL)
                                     : g_strdup_printf("%scase %u", program->label, program->cases);
    return names_add_unique(&attempt->names, full);
}

void attempt_note_failure(const struct attempt *attempt, const struct program *program,
                          const char *name) {
    const struct task *task = attempt->task;
    bool is_watched = program && program->arguments;
    g_auto(GStrv) environment = g_strdupv(task->environment);
    if (is_watched && program->snapshots > 0)
        harnesses_export(attempt->harnesses, &environment);
    debugger_remember(
        attempt->session->root, name,
        &(struct debug_target){.arguments = is_watched ? program->arguments : task->arguments,
                               .folder = is_watched ? program->folder : task->folder,
                               .environment = environment,
                               .cases_before = is_watched ? program->snapshots : 0});
}

static void note_failed_case(struct attempt *attempt, struct program *program, const char *name,
                             const char *line, bool details_follow) {
    GString *stack = g_string_new(NULL);
    stack_describe(&program->stack, stack);
    VEC_PUSH(&attempt->failures, (struct failed_case){.name = g_strdup(name),
                                                      .line = g_strdup(line),
                                                      .stack = g_string_free(stack, false),
                                                      .details_follow = details_follow});
    attempt_note_failure(attempt, program, name);
    program->failures++;
}

static void end_case(struct attempt *attempt, struct program *program, bool was_saved,
                     const char *line) {
    struct case_line found = {0};
    bool is_case = harnesses_read(attempt->harnesses, line, &found) &&
                   found.verdict != VERDICT_UNKNOWN && (program->started || !found.needs_start);
    g_autofree char *own_name = found.name;
    g_autofree char *started = g_steal_pointer(&program->started);
    stack_resolve(&program->stack);

    Recorder *recorder = attempt->session->recorder;
    recorder_lock(recorder);
    g_autoptr(Counters) after = counters_new();
    g_autoptr(Counters) children = counters_new();
    was_saved &=
        attempt_read_counters(attempt, after, "%u.%u", program->id, program->snapshots + 1);
    was_saved &=
        attempt_read_counters(attempt, children, "%u.%u.more", program->id, program->snapshots + 1);
    if (is_case) {
        const char *name =
            attempt_name_case(attempt, program, started && *started ? started : own_name);
        recorder_set_open(recorder, attempt->task->name, true);
        task_record(attempt->session, attempt->task,
                    (struct run){
                        .name = (char *)name, .verdict = found.verdict, .has_coverage = was_saved});
        attempt_cover(attempt, program->before, after, &program->stack);
        attempt_cover(attempt, NULL, children, &(frame_vec){0});
        if (found.verdict == VERDICT_FAILED)
            note_failed_case(attempt, program, name, line, found.details_follow);
    }
    recorder_unlock(recorder);
    program->snapshots++;
    stack_clear(&program->stack);
    // After a lost snapshot, the next case has two cases' lines, which is better than too few.
    if (was_saved) {
        g_hash_table_unref(program->before);
        program->before = g_steal_pointer(&after);
    }
}

static void read_note(const struct attempt *attempt, struct program *program, const char *line) {
    struct case_line found = {0};
    program->planned += harness_plan(line);
    if (harnesses_read(attempt->harnesses, line, &found) && found.verdict == VERDICT_UNKNOWN)
        text_replace(&program->started, found.name);
    g_free(found.name);
}

static void read_frame(struct program *program, char *fields) {
    struct frame frame = {.count = g_ascii_strtoll(fields, &fields, 10)};
    frame.address = g_ascii_strtoull(fields, &fields, 16);
    frame.module = g_canonicalize_filename(text_skip_space(fields), program->folder);
    VEC_PUSH(&program->stack, frame);
}

static struct program *find_program(struct attempt *attempt, uint32_t id, bool is_new) {
    for (size_t i = attempt->programs.count; !is_new && i-- > 0;)
        if (attempt->programs.items[i].id == id)
            return &attempt->programs.items[i];
    VEC_PUSH(&attempt->programs, (struct program){.id = id, .before = counters_new()});
    return VEC_LAST(&attempt->programs);
}

bool attempt_follow(struct attempt *attempt) {
    bool has_moved_on = false;
    for (char *line; !attempt->error && (line = tail_line(&attempt->events));) {
        uint32_t id = (uint32_t)g_ascii_strtoull(line, &line, 10);
        if (strlen(line) < 2)
            continue;
        char event = line[1];
        char *fields = line + 2;
        struct program *program = find_program(attempt, id, event == EVENT_FOLDER);
        has_moved_on |=
            event == EVENT_RESULT || (event == EVENT_FOLDER && attempt->task->kind == TASK_SUITE);
        if (event == EVENT_FOLDER) {
            program->folder = g_strdup(fields);
        } else if (event == EVENT_ARGUMENT) {
            words_extend(&program->arguments, WORDS(fields));
        } else if (event == EVENT_NOTE) {
            read_note(attempt, program, fields);
        } else if (event == EVENT_RESULT && *fields && program->arguments) {
            end_case(attempt, program, *fields == '1', fields + 1);
        } else if (event == EVENT_FRAME) {
            read_frame(program, fields);
        } else if (event == EVENT_SIGNAL && *fields) {
            program->lost_counters = *fields != '1';
            program->signal = (int)g_ascii_strtoll(fields + 1, NULL, 10);
        } else if (event == EVENT_EXIT) {
            program->has_exited = true;
            program->status = (int)g_ascii_strtoll(fields, NULL, 10);
        }
    }
    return has_moved_on;
}

// Whether the line belongs to another case than the failed one beside it.
static bool is_border(const struct attempt *attempt, const char *line) {
    struct case_line found = {0};
    bool is_result =
        harnesses_read(attempt->harnesses, line, &found) && found.verdict != VERDICT_UNKNOWN;
    g_free(found.name);
    return is_result || harness_plan(line);
}

void attempt_share_output(const struct attempt *attempt, const char *output) {
    if (attempt->failures.count == 0)
        return;
    g_autofree char *plain = text_plain_output(output);
    g_auto(GStrv) lines = g_strsplit(plain, "\n", -1);
    char **rest = lines;
    VEC_EACH(failure, &attempt->failures) {
        char **found = rest;
        while (*found && !g_str_has_suffix(*found, failure->line))
            found++;
        g_autoptr(GString) text = g_string_new(*found ? "" : failure->line);
        if (*found) {
            char **first = found;
            for (rest = found + 1; failure->details_follow && *rest && !is_border(attempt, *rest);)
                rest++;
            while (!failure->details_follow && first > lines && !is_border(attempt, first[-1]))
                first--;
            for (; first < rest; first++)
                g_string_append_printf(text, "%s\n", *first);
        }
        g_string_append(text, failure->stack);
        struct run *run =
            builder_find_run(recorder_builder(attempt->session->recorder), failure->name);
        if (run && !run->output)
            run->output = output_excerpt(text->str, VERDICT_FAILED);
    }
}

void attempt_clear(struct attempt *attempt) {
    VEC_EACH(program, &attempt->programs) {
        g_strfreev(program->arguments);
        g_free(program->folder);
        g_free(program->label);
        g_free(program->started);
        g_hash_table_unref(program->before);
        stack_clear(&program->stack);
    }
    VEC_EACH(failure, &attempt->failures) {
        g_free(failure->name);
        g_free(failure->line);
        g_free(failure->stack);
    }
    VEC_FREE(&attempt->programs);
    VEC_FREE(&attempt->failures);
    names_clear(&attempt->names);
    tail_clear(&attempt->events);
    if (attempt->folder)
        files_remove(attempt->folder);
    g_free(attempt->folder);
}
