#include "spectrum/frames.h"

#include "base/files.h"
#include "base/text.h"

enum {
    MOST_FRAMES = 200
};

// "at org.x.Foo.bar(Foo.java:12)", 'File "a.py", line 12, in f', and "a/b.c:12" in anything else.
static const char PATTERN[] =
    "\\bat "
    "(?:[\\w.@-]*/"
    ")*+(?<class>[\\w.$]+)\\.(?<function>[\\w$<>]+)\\((?<path>[\\w$-]+\\.\\w+):(?<line>\\d+)\\)"
    "|File \"(?<path>[^\"\\n]+)\", line (?<line>\\d+)(?:, in (?<function>\\w+))?"
    "|(?<![\\w./\\\\+@-])(?<path>[\\w./\\\\+@-]++)(?<=\\w)[:(](?<line>\\d+)(?:: in "
    "(?<function>\\w+))?";

static char *fetch(const GMatchInfo *match, const char *name) {
    g_autofree char *text = g_match_info_fetch_named(match, name);
    return text && *text ? g_steal_pointer(&text) : NULL;
}

static void add_frame(trace_vec *trace, const GMatchInfo *match) {
    g_autofree char *path = fetch(match, "path");
    g_autofree char *class = fetch(match, "class");
    g_autofree char *digits = fetch(match, "line");
    struct trace_frame frame = {0};
    if (!path || !digits || !strchr(path_base(path), '.') ||
        !text_read_uint(&(const char *){digits}, &frame.line))
        return;
    char *package_end = class ? strrchr(class, '.') : NULL;
    if (package_end)
        *package_end = '\0';
    frame.path = package_end ? g_strconcat(g_strdelimit(class, ".", '/'), "/", path, NULL)
                             : path_normalise(path);
    frame.function = fetch(match, "function");
    VEC_PUSH(trace, frame);
}

trace_vec trace_read(const char *output) {
    static GRegex *regex;
    if (g_once_init_enter(&regex))
        g_once_init_leave(&regex, g_regex_new(PATTERN, G_REGEX_RAW | G_REGEX_DUPNAMES, 0, NULL));
    trace_vec trace = {0};
    g_autoptr(GMatchInfo) match = NULL;
    for (g_regex_match(regex, output ? output : "", 0, &match);
         g_match_info_matches(match) && trace.count < MOST_FRAMES; g_match_info_next(match, NULL))
        add_frame(&trace, match);
    // Python prints the innermost frame last.
    for (size_t i = 0; i < trace.count / 2 && g_str_has_suffix(trace.items[i].path, ".py"); i++) {
        struct trace_frame outer = trace.items[i];
        trace.items[i] = trace.items[trace.count - 1 - i];
        trace.items[trace.count - 1 - i] = outer;
    }
    return trace;
}

void trace_vec_clear(trace_vec *trace) {
    VEC_EACH(frame, trace) {
        g_free(frame->path);
        g_free(frame->function);
    }
    VEC_FREE(trace);
}

FileFinder file_finder_new(const Names *files) {
    FileFinder finder = {files, g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
                                                      (GDestroyNotify)g_ptr_array_unref)};
    VEC_EACH(path, &files->strings) {
        GPtrArray *paths = g_hash_table_lookup(finder.by_name, path_base(*path));
        if (!paths)
            g_hash_table_insert(finder.by_name, (char *)path_base(*path),
                                paths = g_ptr_array_new());
        g_ptr_array_add(paths, *path);
    }
    return finder;
}

void file_finder_clear(FileFinder *finder) {
    g_clear_pointer(&finder->by_name, g_hash_table_unref);
}

static bool ends_with_path(const char *whole, const char *ending) {
    return g_str_has_suffix(whole, ending) && strlen(whole) > strlen(ending) &&
           whole[strlen(whole) - strlen(ending) - 1] == '/';
}

uint32_t file_finder_find(const FileFinder *finder, const char *path) {
    while (g_str_has_prefix(path, "../"))
        path += strlen("../");
    uint32_t exact = names_find(finder->files, path);
    const GPtrArray *paths = g_hash_table_lookup(finder->by_name, path_base(path));
    const char *found = NULL;
    for (unsigned i = 0; exact == NONE && paths && i < paths->len; i++) {
        const char *candidate = paths->pdata[i];
        if (found && ends_with_path(candidate, path))
            return NONE;
        if (ends_with_path(candidate, path) ||
            (ends_with_path(path, candidate) && (!found || strlen(candidate) > strlen(found))))
            found = candidate;
    }
    return found ? names_find(finder->files, found) : exact;
}
