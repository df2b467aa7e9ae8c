// Gives lines their functions: from the coverage where it has them, or else from the source.
#include "analysis/state.h"

#include "base/parallel.h"
#include "base/text.h"
#include "syntax/outline.h"

struct naming {
    Analysis *analysis;
    definition_vec *found; // for each file
};

void functions_settle(Analysis *analysis) {
    Spectrum *spectrum = analysis->spectrum;
    VEC_EACH(function, &spectrum->functions) {
        g_autofree char *mangled = function->name;
        function->name = text_demangle(mangled);
    }
    index_vec *by_file = spectrum_functions_by_file(spectrum);
    for (uint32_t file = 0; file < spectrum_file_count(spectrum); file++) {
        // Rust's symbols are mangled in a way of their own, so its source names them better.
        if (analysis->sources[file].covered &&
            g_str_has_suffix(spectrum_path(spectrum, file), ".rs"))
            continue;
        spectrum_assign_functions(spectrum, &analysis->order, file, &by_file[file]);
        analysis->sources[file].has_functions =
            by_file[file].count > 0 || !analysis->sources[file].covered;
    }
    spectrum_functions_free(spectrum, by_file);
}

static definition_vec find_functions(const Analysis *analysis, uint32_t file) {
    g_autoptr(Tree) tree = tree_parse(language_of(spectrum_path(analysis->spectrum, file)),
                                      analysis->sources[file].covered);
    return tree ? outline_functions(tree) : (definition_vec){0};
}

static void add_functions(Analysis *analysis, uint32_t file, definition_vec *found) {
    Spectrum *spectrum = analysis->spectrum;
    g_auto(index_vec) added = {0};
    VEC_EACH(definition, found) {
        VEC_PUSH(&added, (uint32_t)spectrum->functions.count);
        VEC_PUSH(&spectrum->functions, (struct function){.name = g_steal_pointer(&definition->name),
                                                         .file = file,
                                                         .first_line = definition->first_line,
                                                         .last_line = definition->last_line});
    }
    definitions_clear(found);
    spectrum_assign_functions(spectrum, &analysis->order, file, &added);
    analysis->sources[file].has_functions = true;
}

const char *analysis_function(Analysis *analysis, uint32_t line) {
    const struct element *element = spectrum_line(analysis->spectrum, line);
    if (!analysis->sources[element->file].has_functions) {
        definition_vec found = find_functions(analysis, element->file);
        add_functions(analysis, element->file, &found);
    }
    return element->function == NONE ? NULL
                                     : analysis->spectrum->functions.items[element->function].name;
}

static void find_for_file(size_t file, void *context) {
    const struct naming *naming = context;
    if (!naming->analysis->sources[file].has_functions)
        naming->found[file] = find_functions(naming->analysis, (uint32_t)file);
}

void analysis_name_functions(Analysis *analysis) {
    if (analysis->has_all_functions)
        return;
    analysis->has_all_functions = true;
    size_t count = spectrum_file_count(analysis->spectrum);
    g_autofree definition_vec *found = g_new0(definition_vec, count);
    parallel_for(count, find_for_file, &(struct naming){.analysis = analysis, .found = found});
    for (uint32_t file = 0; file < count; file++)
        add_functions(analysis, file, &found[file]);
}
