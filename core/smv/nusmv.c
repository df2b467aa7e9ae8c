// Runs NuSMV, where the user has it.
#include "smv/output.h"

#include "base/files.h"
#include "base/janitor.h"
#include "base/process.h"
#include "base/words.h"

enum {
    MOST_OUTPUT = 256 << 20
};

// A relative entry in PATH would let a stranger's folder supply the program.
static char *find_nusmv(void) {
    g_auto(GStrv) folders = g_strsplit(g_getenv("PATH") ? g_getenv("PATH") : "", ":", -1);
    for (char **folder = folders; *folder; folder++) {
        g_autofree char *path = g_build_filename(*folder, "NuSMV", NULL);
        if (g_path_is_absolute(path) && **folder && g_file_test(path, G_FILE_TEST_IS_EXECUTABLE))
            return g_steal_pointer(&path);
    }
    return NULL;
}

bool nusmv_is_installed(void) {
    g_autofree char *program = find_nusmv();
    return program != NULL;
}

static bool is_overdue(void *limit, double seconds) {
    return seconds > *(double *)limit;
}

bool nusmv_run(Design *design, double seconds, ruling_vec *rulings, GPtrArray *warnings,
               struct progress *progress, GError **error) {
    g_autofree char *program = find_nusmv();
    g_autofree char *folder = scratch_new(error);
    if (!folder)
        return false;
    g_autofree char *model = g_build_filename(folder, "model.smv", NULL);
    g_autofree char *output = g_build_filename(folder, "output", NULL);
    const char *text = design->syntax.texts->pdata[0];
    struct process process = {WORDS(program, model),       folder,
                              .output_limit = MOST_OUTPUT, .progress = progress,
                              .is_overdue = is_overdue,    .context = &seconds};
    g_auto(ProcessEnd) end = {0};
    progress_begin(progress, "Running NuSMV", 0);
    bool ok =
        file_put(model, text, strlen(text), 0600, error) && process_run(&process, &end, error);
    if (ok && end.was_overdue)
        warn(warnings, "%s: NuSMV did not finish within %g s, so Hotline searched by itself.",
             design_path(design), seconds);
    else if (ok &&
             (end.status != 0 || !file_put(output, end.output->str, end.output->len, 0600, NULL) ||
              !output_read(output, design, rulings, warnings, progress, NULL)))
        warn(warnings,
             "%s: NuSMV gave no verdicts, so Hotline searched by itself. It ended with: %s",
             design_path(design), g_strstrip((char *)last_lines(end.output->str, 4)));
    scratch_remove(folder);
    return ok;
}
