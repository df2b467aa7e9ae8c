#include "collect/debugger.h"

#include "base/janitor.h"
#include "collect/adapters/protocol.h"
#include "collect/approved.h"
#include "collect/pytest.h"
#include "collect/session.h"

static char *key_of(const char *test) {
    return g_strconcat("debug ", test, NULL);
}

void debugger_remember(const char *root, const char *test, const struct debug_target *target) {
    g_autoptr(cJSON) kept = cJSON_CreateObject();
    g_autofree char *key = key_of(test);
    cJSON_AddBoolToObject(kept, "python", target->is_python);
    json_add_words(kept, "arguments", target->arguments);
    json_add_words(kept, "environment", target->environment);
    cJSON_AddStringToObject(kept, "folder", target->folder);
    cJSON_AddNumberToObject(kept, "cases_before", target->cases_before);
    approved_write(root, key, kept);
}

char *gdb_breakpoint(const char *path, uint32_t line) {
    g_autofree char *clean = text_clean(path);
    if (strcmp(clean, path) != 0 || strpbrk(path, "\"\\\t"))
        return NULL;
    bool is_plain = *path != '-' && *path != '+' &&
                    !path[strspn(path, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "_-+./")];
    return g_strdup_printf(is_plain ? "break %s:%u" : "break -source \"%s\" -line %u", path, line);
}

// In a harness, the library stops the program once the cases before this one are over.
static bool prepare_gdb(DebugCommand *command, const char *path, uint32_t line,
                        uint32_t cases_before, GError **error) {
    g_autofree char *breakpoint = gdb_breakpoint(path, line);
    g_autofree char *library = preload_library(error);
    if (!library || !breakpoint)
        return library && fail(error, "gdb cannot be told this file's name. Rename the file.");
    environment_set(&command->environment, "GCOV_PREFIX", "%s", command->scratch);
    words_extend(&command->arguments, WORDS("gdb", "-q", "-ex", "set breakpoint pending on", "-ex",
                                            "set confirm off", "-ex"));
    if (cases_before == 0) {
        words_extend(&command->arguments, WORDS(breakpoint, "-ex", "run", "--args"));
        return true;
    }
    environment_set(&command->environment, PROTOCOL_FOLDER, "%s", command->scratch);
    environment_set(&command->environment, PROTOCOL_PAUSE, "%u", cases_before);
    environment_prepend(&command->environment, "ASAN_OPTIONS", "verify_asan_link_order=0", ":");
    words_add(&command->arguments, "set environment LD_PRELOAD %s", library);
    words_extend(&command->arguments, WORDS("-ex", "handle SIGSEGV SIGFPE nostop", "-ex", "run",
                                            "-ex", "handle SIGSEGV SIGFPE stop", "-ex", breakpoint,
                                            "-ex", "continue", "--args"));
    return true;
}

bool debugger_prepare(const char *root, const char *test, const char *path, uint32_t line,
                      DebugCommand *command, GError **error) {
    g_autofree char *key = key_of(test);
    g_autoptr(cJSON) kept = approved_read(root, key);
    if (!json_text(kept, "folder"))
        return fail(error, "Only a C, C++ or Python test that Hotline ran here can be debugged. r "
                           "runs the tests.");
    g_auto(GStrv) arguments = json_words(json_member(kept, "arguments"));
    g_auto(GStrv) changes = json_words(json_member(kept, "environment"));
    g_autofree char *full = g_build_filename(root, path, NULL);
    *command = (DebugCommand){.folder = g_strdup(json_text(kept, "folder")),
                              .environment = environment_with(environ, changes),
                              .scratch = scratch_new(error)};
    if (!command->scratch)
        return false;
    bool ok = cJSON_IsTrue(json_member(kept, "python"))
                  ? pytest_prepare_debugger(command->scratch, test, full, line,
                                            &command->environment, error)
                  : prepare_gdb(command, full, line,
                                (uint32_t)json_number_or(kept, "cases_before", 0), error);
    words_extend(&command->arguments, arguments);
    return ok;
}

void debug_command_clear(DebugCommand *command) {
    scratch_remove(command->scratch);
    g_free(command->scratch);
    g_free(command->folder);
    g_strfreev(command->arguments);
    g_strfreev(command->environment);
}
