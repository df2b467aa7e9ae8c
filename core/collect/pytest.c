// pytest, in the project's own environment, with our plugin loaded.
#include "collect/pytest.h"

#include "base/embed.h"
#include "collect/adapters/protocol.h"
#include "collect/journal.h"
#include "collect/repeater.h"
#include "collect/runner.h"

EMBED_FILE(plugin_source, "core/collect/adapters/python/hotline_pytest.py");
EMBED_FILE(tracing_source, "core/collect/adapters/python/hotline_tracing.py");
EMBED_FILE(imports_source, "core/collect/adapters/python/hotline_imports.py");
EMBED_FILE(debug_source, "core/collect/adapters/python/hotline_debug.py");
EMBED_FILE(repeat_source, "core/collect/adapters/python/hotline_repeat.py");
EMBED_FILE(switches_source, "core/collect/adapters/python/hotline_switches.py");
EMBED_FILE(site_source, "core/collect/adapters/python/sitecustomize.py");

enum {
    TESTS_FAILED = 1,
    NO_TESTS = 5,
    DEEPEST_TEST = 3,
    MOST_ENTRIES = 20 * 1000
};

static bool install(const char *scratch, const char *plugin, GStrv *environment, GError **error) {
    static const struct adapter_file files[] = {
        {"hotline_pytest.py", plugin_source},   {"hotline_tracing.py", tracing_source},
        {"hotline_imports.py", imports_source}, {"hotline_debug.py", debug_source},
        {"hotline_repeat.py", repeat_source},   {"hotline_switches.py", switches_source},
        {"sitecustomize.py", site_source},      {0}};
    g_autofree char *folder = g_build_filename(scratch, "python", NULL);
    environment_prepend(environment, "PYTHONPATH", folder, ":");
    environment_prepend(environment, "PYTEST_ADDOPTS", plugin, " ");
    return adapter_unpack(files, folder, error);
}

bool pytest_prepare_debugger(const char *scratch, const char *test, const char *path, uint32_t line,
                             GStrv *environment, GError **error) {
    environment_set(environment, "HOTLINE_TEST", "%s", test);
    environment_set(environment, "HOTLINE_BREAK", "%s:%u", path, line);
    return install(scratch, "-p hotline_debug --capture=no", environment, error);
}

static bool has_test_files(const char *folder) {
    g_autoptr(GPtrArray) files = files_below(folder, DEEPEST_TEST, MOST_ENTRIES);
    for (unsigned i = 0; i < files->len; i++) {
        const char *name = path_base(files->pdata[i]);
        if (g_pattern_match_simple("test_*.py", name) ||
            g_pattern_match_simple("*_test.py", name) || strcmp(name, "conftest.py") == 0)
            return true;
    }
    return false;
}

static GStrv detect(const char *folder) {
    static const char *const interpreters[] = {".venv/bin/python", "venv/bin/python",
                                               "env/bin/python"};
    bool is_python = folder_has(
        folder,
        "pyproject.toml setup.py setup.cfg pytest.ini tox.ini requirements.txt conftest.py");
    if ((!is_python && folder_has(folder, "Makefile")) ||
        !(has_test_files(folder) || folder_has(folder, "pytest.ini")))
        return NULL;
    const char *python = "python3";
    for (size_t i = G_N_ELEMENTS(interpreters); !g_getenv("VIRTUAL_ENV") && i-- > 0;)
        python = folder_has(folder, interpreters[i]) ? interpreters[i] : python;
    return g_strdupv((char **)WORDS(python, "-m", "pytest"));
}

// A script or a Makefile's target may run pytest too.
static bool claims(const Recipe *recipe) {
    for (char **word = recipe->command; *word; word++)
        if (text_is_one_of(path_base(*word), "pytest py.test pytest-3"))
            return true;
    g_autofree char *script = g_canonicalize_filename(
        recipe_starts(recipe, "make")
            ? "Makefile"
            : recipe->command[recipe_starts(recipe, "sh bash") && recipe->command[1]],
        recipe->folder);
    return file_mentions(script, "pytest") && !file_mentions(script, "FLAGS") &&
           !file_mentions(script, "\177ELF");
}

static bool is_normal_end(int status) {
    return status == 0 || status == TESTS_FAILED || status == NO_TESTS;
}

static bool run(struct session *session, GError **error) {
    g_auto(GStrv) environment = g_strdupv(session->environment);
    if (session->repeat)
        return install(session->scratch, "-p hotline_repeat", &environment, error) &&
               pytest_repeat(session, &environment, error);
    g_autoptr(Repo) repo = repo_open(session->root, NULL);
    if (repo_would_track(repo, "__pycache__/module.cpython-3.pyc"))
        environment_set(&environment, "PYTHONDONTWRITEBYTECODE", "1");
    return install(session->scratch, "-p hotline_pytest", &environment, error) &&
           journal_run(session,
                       &(struct adapter){.command = session->recipe->command,
                                         .environment = environment,
                                         .timeout_signal = PROTOCOL_TIMEOUT_SIGNAL,
                                         .is_normal_end = is_normal_end},
                       error);
}

const struct runner pytest_runner = {.detect = detect,
                                     .claims = claims,
                                     .run = run,
                                     .remedy = "They must import the code from this folder, not "
                                               "from an installed copy: try `pip install -e .`."};
