// Writes matrix.txt, spectra.csv and tests.csv as GZoltar 1.7 does. A file that is not Java is
// named by its path, in place of a class.
#include "base/files.h"
#include "base/text.h"
#include "formats/export.h"

static void write_matrix(FILE *out, const void *context) {
    const Spectrum *spectrum = context;
    size_t width = 2 * spectrum_line_count(spectrum);
    g_autofree char *cells = g_strnfill(width, ' ');
    for (size_t at = 0; at < width; at += 2)
        cells[at] = '0';
    g_auto(index_vec) members = {0};
    VEC_EACH(run, &spectrum->runs) {
        if (!run_is_usable(run))
            continue;
        row_members(&run->rows[LAYER_LINE], &members);
        VEC_EACH(member, &members)
            cells[2 * (size_t)*member] = '1';
        fwrite(cells, 1, width, out);
        fputs(run->verdict == VERDICT_FAILED ? "-\n" : "+\n", out);
        VEC_EACH(member, &members)
            cells[2 * (size_t)*member] = '0';
    }
}

// "org/x/Foo.java" and "Foo.Inner.run(int, long)" give "org.x$Foo$Inner#run(int,long)".
static void write_java_owner(FILE *out, const char *path, char *function) {
    const char *base = path_base(path);
    g_autofree char *package = g_strndup(path, base == path ? 0 : (size_t)(base - path - 1));
    g_autofree char *type = g_strndup(base, strlen(base) - strlen(".java"));
    char *method = memrchr(function, '.', strcspn(function, "("));
    const char *inner = "";
    if (method) {
        *method = '\0';
        inner = path_below(g_strdelimit(function, ".", '/'), type)
                    ? g_strdelimit(function + strlen(type), "/", '$')
                    : "";
    }
    g_autoptr(GString) signature = g_string_new(method ? method + 1 : function);
    g_string_replace(signature, ", ", ",", 0);
    fprintf(out, "%s$%s%s#%s", g_strdelimit(package, "/", '.'), type, inner, signature->str);
}

static bool is_java_class(const char *path) {
    return g_str_has_suffix(path, ".java") && path[0] != '/' &&
           strcspn(path, ". $#") == strlen(path) - strlen(".java");
}

static void write_spectra(FILE *out, const void *context) {
    const Spectrum *spectrum = context;
    fputs("name\n", out);
    VEC_EACH(line, &spectrum->elements[LAYER_LINE]) {
        g_autofree char *path = text_clean(spectrum_path(spectrum, line->file));
        g_autofree char *function = text_clean(
            line->function == NONE ? "" : spectrum->functions.items[line->function].name);
        g_strdelimit(function, "#;", '_');
        if (is_java_class(path))
            write_java_owner(out, path, function);
        else
            fprintf(out, "%s%s#%s",
                    path[0] == '/' || (g_ascii_isalnum(path[0]) && strchr(path, '/')) ? "" : "./",
                    path, function);
        fprintf(out, ":%u\n", line->line);
    }
}

static void write_tests(FILE *out, const void *context) {
    const Spectrum *spectrum = context;
    fputs("name,outcome,runtime,stacktrace\n", out);
    VEC_EACH(run, &spectrum->runs) {
        if (!run_is_usable(run))
            continue;
        g_autofree char *joined = g_strdelimit(g_strdup(run->output ? run->output : ""), "\n", ' ');
        g_autofree char *name = text_csv_field(run->name);
        g_autofree char *trace = text_csv_field(joined);
        fprintf(out, "%s,%s,0,%s\n", name, run->verdict == VERDICT_FAILED ? "FAIL" : "PASS", trace);
    }
}

static bool write_gzoltar(const Spectrum *spectrum, const char *folder, GError **error) {
    g_autofree char *matrix = g_build_filename(folder, "matrix.txt", NULL);
    g_autofree char *spectra = g_build_filename(folder, "spectra.csv", NULL);
    g_autofree char *tests = g_build_filename(folder, "tests.csv", NULL);
    return file_write(matrix, write_matrix, spectrum, error) &&
           file_write(spectra, write_spectra, spectrum, error) &&
           file_write(tests, write_tests, spectrum, error);
}

const struct exporter gzoltar_exporter = {.name = "gzoltar", .write = write_gzoltar};
