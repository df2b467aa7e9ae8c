#include "formats/export.h"
#include "base/files.h"
#include "src/command.h"
#include "src/console.h"

static const struct exporter *choose_exporter(const struct options *options, GError **error) {
    if (!options->to || !options->out) {
        fail_as(error, ERROR_USAGE, "export needs both --to and --out");
        return NULL;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const struct exporter *const *exporter = EXPORTERS; *exporter; exporter++)
        g_ptr_array_add(names, (char *)(*exporter)->name);
    g_ptr_array_add(names, NULL);
    size_t choice = 0;
    return option_choose("--to", options->to, (const char **)names->pdata, &choice, error)
               ? EXPORTERS[choice]
               : NULL;
}

static bool run_export(const struct options *options, GError **error) {
    const struct exporter *exporter = choose_exporter(options, error);
    struct analysis_options opening = options_for_analysis(options);
    g_autoptr(Analysis) analysis = exporter ? console_open(&opening, NULL, error) : NULL;
    if (!analysis || !folder_create(options->out, error))
        return false;
    analysis_name_functions(analysis);
    return exporter->write(analysis_spectrum(analysis), options->out, error);
}

const struct command export_command = {
    .name = "export",
    .usage = "[INPUT...] --to lcov|gzoltar --out DIR",
    .summary = "Write the coverage and verdicts for other tools.",
    .options = "to out",
    .run = run_export,
};
