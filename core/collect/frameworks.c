#include "collect/frameworks.h"

struct framework {
    const char *symbol; // that its programs hold
    const char *list;   // the options that list their tests
    const char *single; // matches an argument that already chooses one test
    const char *filter; // matches the arguments that a test's own replaces
    void (*read)(char **lines, const struct task *parent, task_vec *tests);
};

static struct task *add_test(task_vec *tests, const struct task *parent, const char *name) {
    VEC_PUSH(tests, task_derive(parent, name));
    return VEC_LAST(tests);
}

// "Suite." and then "  Test", either perhaps with a comment.
static void read_gtest(char **lines, const struct task *parent, task_vec *tests) {
    for (const char *suite = NULL; *lines; lines++) {
        (*lines)[strcspn(*lines, "#")] = '\0';
        if (g_strchomp(*lines)[0] != ' ')
            suite = g_str_has_suffix(*lines, ".") && !strchr(*lines, ' ') ? *lines : NULL;
        if (!suite || suite == *lines)
            continue;
        g_autofree char *name = g_strconcat(suite, text_skip_space(*lines), NULL);
        struct task *test = add_test(tests, parent, name);
        words_add(&test->arguments, "--gtest_filter=%s", name);
        words_add(&test->skip_expressions, "\\[  SKIPPED \\] 1 test|Running 0 tests");
    }
}

static void read_catch(char **lines, const struct task *parent, task_vec *tests) {
    for (; *lines; lines++) {
        size_t length = strlen(*lines);
        if (length == 0)
            continue;
        bool is_quoted = g_str_has_prefix(*lines, "\"#") && length > 2;
        g_autofree char *name = g_strndup(*lines + is_quoted, length - (is_quoted ? 2 : 0));
        g_autoptr(GString) escaped = g_string_new(NULL);
        for (const char *at = name; *at; at++)
            g_string_append_printf(
                escaped, "%s%c",
                strchr("\\,[]\"", *at) || (at == name && strchr("~-", *at)) ? "\\" : "", *at);
        struct task *test = add_test(tests, parent, name);
        words_add(&test->arguments, "%s", escaped->str);
        words_add(&test->skip_expressions, "test cases: 1 \\| 1 skipped");
    }
}

// Names stand between two rules. They cannot all be written as filters, but positions can.
static void read_doctest(char **lines, const struct task *parent, task_vec *tests) {
    for (unsigned rules = 0, position = 0; *lines; lines++) {
        bool is_rule = g_str_has_prefix(*lines, "==========");
        rules += is_rule;
        if (is_rule || rules != 1)
            continue;
        struct task *test = add_test(tests, parent, *lines);
        words_add(&test->arguments, "--dt-first=%u", ++position);
        words_add(&test->arguments, "--dt-last=%u", position);
    }
}

static const struct framework FRAMEWORKS[] = {
    {"MakeAndRegisterTestInfo", "--gtest_list_tests", "^--gtest_filter=[^*?:-]+$",
     "^--gtest_filter=", read_gtest},
    {"--list-test-names-only", "--list-test-names-only", "^[^-[~][^*]*$", "^[^-]", read_catch},
    {"_ZN5Catch7AutoReg", "--list-tests --verbosity quiet", "^[^-[~][^*]*$", "^[^-]", read_catch},
    {"_ZN7doctest6detail", "--dt-list-test-cases --dt-no-colors", "^--(dt-)?test-case=[^*?]*$",
     NULL, read_doctest},
};

static bool matches(const char *expression, const char *word) {
    return expression && g_regex_match_simple(expression, word, G_REGEX_RAW, 0);
}

// `known` has the framework of each program seen so far.
static const struct framework *framework_of(const struct task *task, GHashTable *known) {
    g_autofree char *program = g_canonicalize_filename(task->arguments[0], task->folder);
    const struct framework *found = NULL;
    if (g_hash_table_lookup_extended(known, program, NULL, (void **)&found))
        return found;
    for (size_t i = 0; !found && i < G_N_ELEMENTS(FRAMEWORKS); i++)
        found = file_mentions(program, FRAMEWORKS[i].symbol) && file_mentions(program, "\177ELF")
                    ? &FRAMEWORKS[i]
                    : NULL;
    g_hash_table_insert(known, g_steal_pointer(&program), (void *)found);
    return found;
}

static bool has_lingered(void *context, double seconds) {
    return seconds > DEFAULT_TIMEOUT;
}

// Adds no test when the program does not list any. It then runs whole, and shows why.
static bool list_tests(const struct session *session, const struct framework *framework,
                       const struct task *task, task_vec *tests, GError **error) {
    g_auto(GStrv) options = g_strsplit(framework->list, " ", -1);
    g_auto(GStrv) arguments = g_strdupv(task->arguments);
    g_auto(GStrv) environment = task_environment(session, task);
    g_auto(ProcessEnd) end = {0};
    words_extend(&arguments, options);
    if (!task_execute(session, task,
                      (struct process){.arguments = arguments,
                                       .environment = environment,
                                       .hides_errors = true,
                                       .output_limit = LONGEST_LISTING,
                                       .is_overdue = has_lingered},
                      &end, error))
        return false;
    struct task parent = task_derive(task, task->name);
    g_clear_pointer(&parent.arguments, g_strfreev);
    for (char **word = task->arguments; *word; word++)
        if (word == task->arguments || !matches(framework->filter, *word))
            words_extend(&parent.arguments, WORDS(*word));
    // One program's tests were written to run in turn, unless the user says otherwise.
    if (!session->recipe->jobs)
        words_add(&parent.locks, "program %s", task->name);
    g_auto(GStrv) lines = g_strsplit(end.signal ? "" : end.output->str, "\n", -1);
    framework->read(lines, &parent, tests);
    task_clear(&parent);
    return true;
}

static bool is_awaited(const task_vec *tasks, const struct task *task) {
    VEC_EACH(other, tasks)
        if (words_have(other->after, task->name))
            return true;
    return task->fixtures_set_up || task->fixtures_cleaned_up;
}

static const struct framework *choose(const task_vec *tasks, struct task *task, GHashTable *known) {
    const struct framework *framework =
        task->kind != TASK_TEST && task->arguments && !task->is_disabled ? framework_of(task, known)
                                                                         : NULL;
    for (size_t i = 1; framework && task->arguments[i]; i++)
        if (matches(framework->single, task->arguments[i])) {
            task->kind = task->kind == TASK_SUITE ? TASK_SUITE : TASK_TEST;
            return NULL;
        }
    return framework && !is_awaited(tasks, task) ? framework : NULL;
}

bool frameworks_split(struct session *session, task_vec *tasks, GError **error) {
    g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    task_vec split = {0};
    g_auto(task_vec) replaced = {0};
    bool ok = true;
    VEC_EACH(task, tasks) {
        const struct framework *framework = ok ? choose(tasks, task, known) : NULL;
        size_t first = split.count;
        ok = ok && (!framework || list_tests(session, framework, task, &split, error));
        for (size_t i = first; i < split.count && tasks->count > 1; i++) {
            g_autofree char *own = split.items[i].name;
            split.items[i].name = g_strconcat(task->name, "::", own, NULL);
        }
        task_vec *home = split.count > first ? &replaced : &split;
        VEC_PUSH(home, *task);
    }
    VEC_FREE(tasks);
    *tasks = split;
    return ok;
}
