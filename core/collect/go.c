// Go: each package's tests are compiled once, and each test runs in a process of its own.
#include "base/json.h"
#include "base/parallel.h"
#include "collect/native.h"
#include "collect/runner.h"
#include "collect/schedule.h"

#include <signal.h>

enum {
    MOST_SUBTESTS = 500,
    GRACE_SECONDS = 5
};

// Flags that take a value, which may be the next word.
#define TEST_FLAGS                                                                        \
    "-run -skip -timeout -count -parallel -cpu -shuffle -bench -benchtime -coverprofile " \
    "-covermode -coverpkg -p"
#define BUILD_FLAGS "-tags -ldflags -gcflags -asmflags -mod -modfile -vet"

struct invocation {
    GStrv build_flags, packages, test_flags;
    char *filter;
};

static GStrv detect(const char *folder) {
    return folder_has(folder, "go.mod go.work") ? g_strdupv((char **)WORDS("go", "test", "./..."))
                                                : NULL;
}

static bool claims(const Recipe *recipe) {
    return recipe_starts(recipe, "go") && g_strcmp0(recipe->command[1], "test") == 0;
}

static struct invocation parse_command(char *const *words) {
    struct invocation invocation = {.filter = g_strdup(".")};
    for (words += 2; *words && strcmp(*words, "-args") != 0; words++) {
        g_autofree char *name = g_strndup(*words + g_str_has_prefix(*words, "--"),
                                          strcspn(*words, "=") - g_str_has_prefix(*words, "--"));
        const char *value = strchr(*words, '=') ? strchr(*words, '=') + 1 : NULL;
        if (!value && words[1] && text_is_one_of(name, TEST_FLAGS " " BUILD_FLAGS))
            value = *++words;
        if (*name != '-')
            words_extend(&invocation.packages, WORDS(*words));
        else if (strcmp(name, "-run") == 0 && value)
            text_replace(&invocation.filter, value);
        else if (text_is_one_of(name, BUILD_FLAGS " -race -trimpath"))
            words_add(&invocation.build_flags, "%s=%s", name, value ? value : "true");
        else if (text_is_one_of(name, "-short -skip"))
            words_add(&invocation.test_flags, "-test.%s=%s", name + 1, value ? value : "true");
    }
    words_extend(&invocation.test_flags, *words ? words + 1 : NULL);
    return invocation;
}

static void invocation_clear(struct invocation *invocation) {
    g_strfreev(invocation->build_flags);
    g_strfreev(invocation->packages);
    g_strfreev(invocation->test_flags);
    g_free(invocation->filter);
}

// A test that panics or times out writes no profile. The build gets a copy of Go's testing package
// that does, unless that lies in the module cache, where Go forbids it.
static bool add_overlay(const struct session *session, GStrv *flags, GError **error) {
    g_autofree char *text =
        session_ask(session, session->recipe->folder,
                    WORDS(session->recipe->command[0], "env", "GOROOT", "GOMODCACHE"), error);
    if (!text)
        return false;
    g_auto(GStrv) folders = g_strsplit(text, "\n", -1);
    g_autofree char *original = g_build_filename(folders[0], "src/testing/testing.go", NULL);
    g_autofree char *source = NULL;
    if (g_strv_length(folders) < 2 || (*folders[1] && path_below(original, folders[1])) ||
        !g_file_get_contents(original, &source, NULL, NULL) || !strstr(source, "\tcoverReport()"))
        return true;
    g_autoptr(GString) patched = g_string_new(source);
    g_string_replace(patched, "doPanic := func(err any) {",
                     "doPanic := func(err any) { coverReport()", 1);
    g_string_replace(patched, "panic(fmt.Sprintf(\"test timed out",
                     "coverReport(); panic(fmt.Sprintf(\"test timed out", 1);
    g_autofree char *copy = g_build_filename(session->scratch, "testing.go", NULL);
    g_autofree char *path = g_build_filename(session->scratch, "overlay.json", NULL);
    g_autoptr(cJSON) overlay = cJSON_CreateObject();
    cJSON_AddStringToObject(cJSON_AddObjectToObject(overlay, "Replace"), original, copy);
    g_autofree char *json = cJSON_Print(overlay);
    words_add(flags, "-overlay=%s", path);
    return file_put(copy, patched->str, patched->len, 0600, error) &&
           file_put(path, json, strlen(json), 0600, error);
}

static bool add_package(struct session *session, const struct invocation *invocation,
                        const char *package, const char *folder, bool is_only, task_vec *tasks,
                        GError **error) {
    g_autofree char *program = g_strdup_printf("%s/%u.test", session->scratch, session->folders++);
    g_auto(GStrv) command = g_strdupv((char **)WORDS(session->recipe->command[0], "test", "-c",
                                                     "-cover", "-vet=off", "-o", program));
    words_extend(&command, invocation->build_flags);
    words_extend(&command, WORDS(package));
    g_autofree char *filter = g_strndup(invocation->filter, strcspn(invocation->filter, "/"));
    g_autofree char *listing =
        session_do(session, session->recipe->folder, command, error)
            ? session_ask(session, folder, WORDS(program, "-test.list", filter), error)
            : NULL;
    g_auto(GStrv) names = g_strsplit(listing ? listing : "", "\n", -1);
    for (char **name = names; *name; name++) {
        if (strchr(*name, ' ') ||
            !(g_str_has_prefix(*name, "Test") || g_str_has_prefix(*name, "Example") ||
              g_str_has_prefix(*name, "Fuzz")))
            continue;
        struct task task = {
            .name = g_strconcat(is_only ? "" : package, is_only ? "" : ".", *name, NULL),
            .folder = g_strdup(folder)};
        words_extend(&task.arguments, WORDS(program, "-test.v", "-test.paniconexit0"));
        words_extend(&task.arguments, invocation->test_flags);
        words_add(&task.arguments, "-test.timeout=%gs", session_timeout(session, 0));
        words_extend(&task.arguments, WORDS(*name));
        // As under `go test`, packages run side by side, and each one's tests in turn.
        if (!session->recipe->jobs)
            words_extend(&task.locks, WORDS(package));
        VEC_PUSH(tasks, task);
    }
    return listing != NULL;
}

static bool list_tests(struct session *session, struct invocation *invocation, task_vec *tasks,
                       GError **error) {
    const char *go = session->recipe->command[0];
    g_autofree char *modules = session_ask(session, session->recipe->folder,
                                           WORDS(go, "list", "-m", "-f", "{{.Path}}/..."), error);
    g_auto(GStrv) command = g_strdupv((char **)WORDS(
        go, "list", "-f", "{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}} {{.Dir}}{{end}}"));
    for (char **flag = invocation->build_flags; flag && *flag; flag++)
        if (!g_str_has_prefix(*flag, "-vet"))
            words_extend(&command, WORDS(*flag));
    words_extend(&command, invocation->packages);
    g_autofree char *listing =
        modules ? session_ask(session, session->recipe->folder, command, error) : NULL;
    if (!listing || !add_overlay(session, &invocation->build_flags, error))
        return false;
    words_add(&invocation->build_flags, "-coverpkg=%s",
              g_strdelimit(g_strstrip(modules), "\n", ','));
    g_auto(GStrv) lines = g_strsplit(g_strstrip(listing), "\n", -1);
    progress_begin(session->progress, "Building", g_strv_length(lines));
    for (char **line = lines; *line; line++) {
        char *folder = strchr(*line, ' ');
        if (!folder)
            continue;
        *folder++ = '\0';
        if (!add_package(session, invocation, *line, folder, g_strv_length(lines) == 1, tasks,
                         error) ||
            !progress_advance(session->progress, 1, error))
            return false;
    }
    return true;
}

struct go_test {
    struct run run;
    Spectrum *coverage;
};
typedef VEC(struct go_test) go_test_vec;

static bool is_overdue(void *session, double seconds) {
    return seconds > session_timeout(session, 0) + GRACE_SECONDS;
}

// `name` is the task's own test, which is its last argument, or one of that test's subtests.
static bool run_test(struct session *session, const struct task *task, const char *name,
                     go_test_vec *tests, GError **error) {
    g_autofree char *profile =
        g_strdup_printf("%s/%u.profile", session->scratch, session->folders++);
    g_auto(GStrv) arguments = g_strdupv(task->arguments);
    g_autofree char *top = g_steal_pointer(&arguments[g_strv_length(arguments) - 1]);
    g_autofree char *escaped = g_regex_escape_string(name, -1);
    g_autoptr(GString) filter = g_string_new(escaped);
    g_string_replace(filter, "/", "$/^", 0);
    words_add(&arguments, "-test.run=^%s$", filter->str);
    words_add(&arguments, "-test.coverprofile=%s", profile);
    g_auto(ProcessEnd) end = {0};
    if (!task_execute(session, task,
                      (struct process){.arguments = arguments,
                                       .environment = session->environment,
                                       .is_overdue = is_overdue,
                                       .context = session,
                                       .last_signal = SIGQUIT},
                      &end, error))
        return false;
    g_autofree char *skip = g_strconcat("--- SKIP: ", name, " (", NULL);
    struct go_test test = {.run = {.name = g_strconcat(task->name, name + strlen(top), NULL),
                                   .verdict = task_judge(task, &end),
                                   .output = g_strdup(end.output->str)}};
    if (test.run.verdict == VERDICT_PASSED &&
        (strstr(end.output->str, skip) ||
         strstr(end.output->str, "testing: warning: no tests to run")))
        test.run.verdict = VERDICT_SKIPPED;
    test.coverage = coverage_file_read(profile, test.run.name, NULL);
    test.run.has_coverage = test.coverage != NULL;
    files_remove(profile);
    VEC_PUSH(tests, test);
    return true;
}

static GPtrArray *find_leaves(const char *output) {
    g_autoptr(GPtrArray) all = strings_new();
    for (const char *at = output; (at = strstr(at, "=== RUN   "));) {
        at += strlen("=== RUN   ");
        g_ptr_array_add(all, g_strndup(at, strcspn(at, "\n")));
    }
    GPtrArray *leaves = strings_new();
    for (unsigned i = 1; i < all->len; i++)
        if (path_below(all->pdata[i], all->pdata[0]) &&
            (i + 1 == all->len || !path_below(all->pdata[i + 1], all->pdata[i])))
            g_ptr_array_add(leaves, g_strdup(all->pdata[i]));
    return leaves;
}

// A failing table of subtests says much more when each has its own row. The table stands whole if
// none fails by itself.
static bool perform(struct session *session, struct task *task, GError **error) {
    go_test_vec tests = {0};
    bool ok =
        run_test(session, task, task->arguments[g_strv_length(task->arguments) - 1], &tests, error);
    task->verdict = ok ? tests.items[0].run.verdict : VERDICT_UNKNOWN;
    g_autoptr(GPtrArray) leaves =
        task->verdict == VERDICT_FAILED ? find_leaves(tests.items[0].run.output) : strings_new();
    bool is_split = false;
    for (unsigned i = 0; ok && i < leaves->len && leaves->len <= MOST_SUBTESTS; i++) {
        ok = run_test(session, task, leaves->pdata[i], &tests, error);
        is_split |= ok && VEC_LAST(&tests)->run.verdict == VERDICT_FAILED;
    }
    recorder_lock(session->recorder);
    Builder *builder = recorder_builder(session->recorder);
    VEC_EACH(test, &tests) {
        if (ok && is_split == (test != tests.items))
            task_record(session, task, test->run);
        if (test->coverage && builder_selected_run(builder))
            builder_absorb(builder, g_steal_pointer(&test->coverage), NULL, true);
        builder_select_run(builder, NULL);
        spectrum_free(test->coverage);
        run_clear(&test->run);
    }
    recorder_unlock(session->recorder);
    VEC_FREE(&tests);
    return ok;
}

static bool run(struct session *session, GError **error) {
    struct invocation invocation = parse_command(session->recipe->command);
    g_auto(task_vec) tasks = {0};
    bool ok = list_tests(session, &invocation, &tasks, error) &&
              schedule_run(session, &tasks,
                           jobs_named(words_option(session->recipe->command, NULL, "-p"),
                                      (uint32_t)parallel_width()),
                           perform, error);
    invocation_clear(&invocation);
    return ok;
}

const struct runner go_runner = {.detect = detect,
                                 .claims = claims,
                                 .run = run,
                                 .remedy = "Check that they run code of this module."};
