#include "collect/gcov_tool.h"

#include "base/files.h"
#include "base/janitor.h"
#include "base/process.h"
#include "base/words.h"
#include "formats/format.h"

#include <unistd.h>

static char *choose_gcov(unsigned version) {
    g_autofree char *numbered = g_strdup_printf("gcov-%u", version);
    char *found = g_getenv("GCOV") ? g_strdup(g_getenv("GCOV")) : g_find_program_in_path(numbered);
    return found ? found : g_strdup("gcov");
}

static bool convert(const char *folder, const char *notes_path, unsigned version,
                    const char *counters, size_t length, GError **error) {
    g_autofree char *data = g_build_filename(folder, "object.gcda", NULL);
    g_autofree char *notes = g_build_filename(folder, "object.gcno", NULL);
    g_autofree char *gcov = choose_gcov(version);
    if (!file_put(data, counters, length, 0600, error) || symlink(notes_path, notes) != 0)
        return false;
    g_autofree char *output = process_output(
        &(struct process){
            .folder = folder,
            .arguments = WORDS(
                "sh", "-c",
                "\"$0\" --json-format --branch-probabilities --stdout object.gcda >object.json",
                gcov)},
        error);
    if (output && strstr(output, "version"))
        return fail(error, "%s", output);
    return output != NULL;
}

bool gcov_tool_cover(Builder *builder, const char *notes_path, unsigned version,
                     const char *counters, size_t length, GError **error) {
    g_autofree char *folder = scratch_new(error);
    if (!folder)
        return false;
    g_autofree char *json = g_build_filename(folder, "object.json", NULL);
    const struct run *run = builder_selected_run(builder);
    g_autofree char *name = g_strdup(run ? run->name : NULL);
    bool ok =
        convert(folder, notes_path, version, counters, length, error) &&
        input_read(&(struct input){.path = json, .format = &gcov_json_format, .test_name = name},
                   &(struct reading){.coverage = builder}, error);
    if (!ok)
        g_prefix_error(
            error,
            "%s: is from gcc %u, so that compiler's own gcov must read it; name it in $GCOV. ",
            notes_path, version);
    scratch_remove(folder);
    return ok;
}
