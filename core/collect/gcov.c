#include "collect/gcov.h"

#include "base/files.h"
#include "base/text.h"
#include "collect/gcov_flow.h"
#include "collect/gcov_tool.h"

#include <fcntl.h>
#include <unistd.h>

// The elements of one function.
struct mapping {
    uint32_t *lines;    // of each of its lines
    bool *decides;      // whether that line's block decides if the line ran
    uint32_t *branches; // of each arc; NONE for one that is no branch
};

struct object {
    char *notes_path;
    struct gcov_notes *notes;
    struct mapping *mappings;
};

// One object's counters. In a version that we do not know, they are the file's bytes.
struct tally {
    size_t size;
    int64_t counters[];
};

struct gcov {
    Builder *builder;
    int64_t started;
    GHashTable *objects; // by the path of the .gcda file
    GString *bytes;
    size_t room; // in both arrays of `flow`
    struct flow flow;
};

static void object_free(void *data) {
    struct object *object = data;
    for (size_t i = 0; i < object->notes->functions.count; i++) {
        g_free(object->mappings[i].lines);
        g_free(object->mappings[i].decides);
        g_free(object->mappings[i].branches);
    }
    g_free(object->mappings);
    gcov_notes_free(object->notes);
    g_free(object->notes_path);
    g_free(object);
}

Gcov *gcov_new(Builder *builder, int64_t started) {
    Gcov *gcov = g_new(Gcov, 1);
    *gcov = (Gcov){.builder = builder,
                   .started = started,
                   .bytes = g_string_sized_new(1 << 16),
                   .objects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, object_free)};
    return gcov;
}

void gcov_free(Gcov *gcov) {
    if (!gcov)
        return;
    g_hash_table_unref(gcov->objects);
    g_string_free(gcov->bytes, true);
    g_free(gcov->flow.arcs);
    g_free(gcov->flow.blocks);
    g_free(gcov);
}

Counters *counters_new(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, g_free);
}

// The index, plus one, of each block's highest line in the file that it ends in.
static uint32_t *find_last_lines(const struct gcov_function *function) {
    uint32_t *last = g_new0(uint32_t, function->block_count + 1);
    for (uint32_t i = 0; i < function->lines.count; i++) {
        const struct gcov_line *line = &function->lines.items[i];
        const struct gcov_line *known =
            last[line->block] ? &function->lines.items[last[line->block] - 1] : NULL;
        if (!known || known->file != line->file || known->line <= line->line)
            last[line->block] = i + 1;
    }
    return last;
}

// As in gcov, a line on which blocks end has run if one of those has. That leaves out the
// function's last block.
static void choose_deciding_blocks(const struct gcov_function *function, const uint32_t *last,
                                   struct mapping *mapping) {
    g_autoptr(GHashTable) has_ending = g_hash_table_new(NULL, NULL);
    for (uint32_t block = 0; block + 1 < function->block_count; block++)
        if (last[block]) {
            mapping->decides[last[block] - 1] = true;
            g_hash_table_add(has_ending, GUINT_TO_POINTER(mapping->lines[last[block] - 1]));
        }
    for (size_t i = 0; i < function->lines.count; i++)
        mapping->decides[i] |=
            !g_hash_table_contains(has_ending, GUINT_TO_POINTER(mapping->lines[i]));
}

static void map_branches(Builder *builder, const struct gcov_function *function,
                         const uint32_t *files, const uint32_t *last, struct mapping *mapping) {
    g_autofree uint32_t *ways_out = g_new0(uint32_t, function->block_count + 1);
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    VEC_EACH(arc, &function->arcs)
        ways_out[arc->from] += !arc->is_fake;
    for (size_t i = 0; i < function->arcs.count; i++) {
        const struct gcov_arc *arc = &function->arcs.items[i];
        mapping->branches[i] = NONE;
        if (arc->is_fake || ways_out[arc->from] < 2 || !last[arc->from])
            continue;
        const struct gcov_line *line = &function->lines.items[last[arc->from] - 1];
        uint32_t number =
            GPOINTER_TO_UINT(g_hash_table_lookup(numbers, GUINT_TO_POINTER(line->line)));
        g_hash_table_insert(numbers, GUINT_TO_POINTER(line->line), GUINT_TO_POINTER(number + 1));
        mapping->branches[i] =
            builder_element(builder, LAYER_BRANCH, files[line->file], line->line, number);
    }
}

static void map_function(Gcov *gcov, const struct gcov_notes *notes,
                         const struct gcov_function *function, const uint32_t *files,
                         struct mapping *mapping) {
    *mapping = (struct mapping){.lines = g_new(uint32_t, function->lines.count + 1),
                                .decides = g_new0(bool, function->lines.count + 1),
                                .branches = g_new(uint32_t, function->arcs.count + 1)};
    uint32_t owner = builder_function(gcov->builder, files[function->file], function->name,
                                      function->first_line, function->last_line);
    for (size_t i = 0; i < function->lines.count; i++) {
        const struct gcov_line *line = &function->lines.items[i];
        mapping->lines[i] = builder_element(gcov->builder, LAYER_LINE, files[line->file],
                                            MIN(line->line, SPECTRUM_MAX_LINE), 0);
        mapping->decides[i] = notes->by_clang;
        if (line->file == function->file && !function->last_line)
            builder_set_function(gcov->builder, mapping->lines[i], owner);
    }
    g_autofree uint32_t *last = find_last_lines(function);
    choose_deciding_blocks(function, last, mapping);
    map_branches(gcov->builder, function, files, last, mapping);

    size_t room = MAX(function->arcs.count, function->block_count);
    if (room > gcov->room) {
        gcov->room = room;
        gcov->flow = (struct flow){.arcs = g_renew(int64_t, gcov->flow.arcs, room),
                                   .blocks = g_renew(int64_t, gcov->flow.blocks, room)};
    }
}

static bool check_fresh(const Gcov *gcov, const struct object *object, GError **error) {
    int64_t built = file_modified(object->notes_path);
    VEC_EACH(path, &object->notes->files.strings) {
        int64_t changed = file_modified(*path);
        if (changed > built && changed < gcov->started)
            return fail(error,
                        "%s: has changed since %s was built, so the tests are stale. Name the "
                        "command that builds them with --build.",
                        *path, object->notes_path);
    }
    return true;
}

static struct object *find_object(Gcov *gcov, const char *data_path, GError **error) {
    struct object *object = g_hash_table_lookup(gcov->objects, data_path);
    if (object)
        return object;
    g_autofree char *notes_path =
        g_strdup_printf("%.*s.gcno", (int)(strlen(data_path) - strlen(".gcda")), data_path);
    struct gcov_notes *notes = gcov_notes_read(notes_path, error);
    if (!notes)
        return NULL;
    object = g_new(struct object, 1);
    *object = (struct object){.notes_path = g_steal_pointer(&notes_path),
                              .notes = notes,
                              .mappings = g_new0(struct mapping, notes->functions.count + 1)};
    g_hash_table_insert(gcov->objects, g_strdup(data_path), object);
    g_autofree uint32_t *files = g_new(uint32_t, notes->files.strings.count + 1);
    for (size_t file = 0; file < notes->files.strings.count; file++)
        files[file] = builder_file(gcov->builder, notes->files.strings.items[file]);
    for (size_t i = 0; i < notes->functions.count; i++)
        if (!notes->functions.items[i].is_artificial)
            map_function(gcov, notes, &notes->functions.items[i], files, &object->mappings[i]);
    return check_fresh(gcov, object, error) ? object : NULL;
}

static void read_bytes(const char *path, GString *bytes) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    g_string_set_size(bytes, descriptor < 0 ? 0 : (size_t)lseek(descriptor, 0, SEEK_END));
    if (descriptor < 0)
        return;
    ssize_t got = pread(descriptor, bytes->str, bytes->len, 0);
    g_string_truncate(bytes, (size_t)MAX(got, 0));
    close(descriptor);
}

static struct tally *tally_for(Counters *counters, struct object *object, const GString *bytes) {
    struct tally *tally = g_hash_table_lookup(counters, object);
    if (tally && object->notes->is_known)
        return tally;
    size_t size =
        object->notes->is_known ? object->notes->counter_count * sizeof(int64_t) : bytes->len;
    tally = g_malloc0(sizeof *tally + size);
    tally->size = size;
    if (!object->notes->is_known)
        memcpy(tally->counters, bytes->str, size);
    g_hash_table_insert(counters, object, tally);
    return tally;
}

bool gcov_read(Gcov *gcov, const char *prefix, Counters *counters, bool *is_cut_off,
               GError **error) {
    g_autoptr(GPtrArray) paths = files_all_below(prefix);
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!g_str_has_suffix(path, ".gcda"))
            continue;
        struct object *object = find_object(gcov, path + strlen(prefix), error);
        if (!object)
            return false;
        read_bytes(path, gcov->bytes);
        bool is_foreign = false;
        *is_cut_off |=
            !gcov_counters_add(object->notes, gcov->bytes->str, gcov->bytes->len,
                               tally_for(counters, object, gcov->bytes)->counters, &is_foreign);
        if (is_foreign)
            return fail(error,
                        "%s: is from another build than the program that wrote counters for it. "
                        "Build the tests again from clean.",
                        object->notes_path);
    }
    return true;
}

static void cover_function(Gcov *gcov, const struct gcov_notes *notes,
                           const struct gcov_function *function, const struct mapping *mapping,
                           const int64_t *counters, const frame_vec *stack) {
    VEC(struct stop) stops = {0};
    VEC_EACH(frame, stack)
        if (g_strcmp0(frame->function, function->name) == 0) {
            uint32_t file = frame->path ? names_find(&notes->files, frame->path) : function->file;
            if (file != NONE)
                VEC_PUSH(&stops, (struct stop){.file = file,
                                               .line = frame->line,
                                               .frames = frame->count,
                                               .block = NONE});
        }
    bool has_run = stops.count > 0;
    for (size_t i = 0; i < function->counter_count && !has_run; i++)
        has_run = counters[i] != 0;
    if (!has_run)
        return;

    const struct flow *flow = &gcov->flow;
    gcov_flow_solve(function, notes->by_clang, counters, stops.items, stops.count, flow);
    for (size_t i = 0; i < function->lines.count; i++) {
        const struct gcov_line *line = &function->lines.items[i];
        if (flow->blocks[line->block] > 0 && (mapping->decides[i] || stops.count > 0))
            builder_cover(gcov->builder, LAYER_LINE, mapping->lines[i]);
        // The calls that stopped on this line did not run the rest of its block.
        VEC_EACH(stop, &stops)
            if (stop->block == line->block && stop->line == line->line &&
                stop->file == line->file) {
                flow->blocks[line->block] -= stop->frames;
                stop->block = NONE;
            }
    }
    for (size_t i = 0; i < function->arcs.count; i++)
        if (flow->arcs[i] > 0 && mapping->branches[i] != NONE)
            builder_cover(gcov->builder, LAYER_BRANCH, mapping->branches[i]);
    VEC_FREE(&stops);
}

static void cover_object(Gcov *gcov, const struct object *object, const struct tally *before,
                         const struct tally *after, const frame_vec *stack) {
    const struct gcov_notes *notes = object->notes;
    g_autofree int64_t *counters = g_new(int64_t, notes->counter_count + 1);
    // A counter that went down was reset by the program, as exec() does.
    for (size_t i = 0; i < notes->counter_count; i++)
        counters[i] =
            after->counters[i] -
            (before && before->counters[i] <= after->counters[i] ? before->counters[i] : 0);
    for (size_t i = 0; i < notes->functions.count; i++) {
        const struct gcov_function *function = &notes->functions.items[i];
        if (!function->is_artificial)
            cover_function(gcov, notes, function, &object->mappings[i],
                           counters + function->first_counter, stack);
    }
}

bool gcov_cover(Gcov *gcov, Counters *before, Counters *after, const frame_vec *stack,
                GError **error) {
    GHashTableIter each;
    void *key = NULL;
    void *value = NULL;
    for (g_hash_table_iter_init(&each, after); g_hash_table_iter_next(&each, &key, &value);) {
        const struct object *object = key;
        const struct tally *tally = value;
        if (object->notes->is_known)
            cover_object(gcov, object, before ? g_hash_table_lookup(before, object) : NULL, tally,
                         stack);
        else if (before)
            return fail(error,
                        "%s: is from gcc %u, whose counters only its own gcov can read, and that "
                        "cannot split a program into cases. Run a process a test with --each.",
                        object->notes_path, object->notes->version);
        else if (!gcov_tool_cover(gcov->builder, object->notes_path, object->notes->version,
                                  (const char *)tally->counters, tally->size, error))
            return false;
    }
    return true;
}
