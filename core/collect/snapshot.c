#include "collect/snapshot.h"

#include "base/files.h"
#include "repo/line_map.h"

void snapshot_take(Repo *repo, const GPtrArray *paths, Provenance *provenance) {
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (path[0] == '/' || g_hash_table_contains(provenance->versions, path))
            continue;
        g_autofree char *full = g_build_filename(repo_root(repo), path, NULL);
        g_autoptr(Document) document = repo_read_working(repo_root(repo), path);
        int64_t modified = file_modified(full);
        // A time in the future is a wrong clock, not an edit.
        if (!document || (modified > provenance->started && modified <= g_get_real_time() * 1000))
            continue;
        g_autofree char *id = document_blob_id(document);
        bool is_in_git = repo_has_blob(repo, id);
        provenance_add_version(provenance, path, id, is_in_git ? NULL : document->text,
                               is_in_git ? 0 : document->length);
    }
}

Document *snapshot_read(Repo *repo, const Provenance *provenance, const char *path,
                        Document *current) {
    const struct source_version *version = g_hash_table_lookup(provenance->versions, path);
    if (!version)
        return NULL;
    g_autofree char *id = current ? document_blob_id(current) : NULL;
    if (g_strcmp0(id, version->blob_id) == 0)
        return document_ref(current);
    return version->text ? document_new(version->text, version->length)
                         : repo_read_blob(repo, version->blob_id);
}

struct moved_file {
    uint32_t file; // the builder's; NONE when its lines cannot be followed
    line_map map;
};

static struct moved_file follow_file(Repo *repo, const Provenance *provenance, const char *path,
                                     Builder *builder) {
    g_autoptr(Document) now = path[0] == '/' ? NULL : repo_read_working(repo_root(repo), path);
    g_autoptr(Document) then = now ? snapshot_read(repo, provenance, path, now) : NULL;
    if (now ? !then : g_hash_table_contains(provenance->versions, path))
        return (struct moved_file){.file = NONE};
    return (struct moved_file){.file = builder_file(builder, path),
                               .map = now ? line_map_new(then, now) : (line_map){0}};
}

// 0 for a line that is gone.
static uint32_t follow_line(const struct moved_file *moved, uint32_t line) {
    bool changed = false;
    line = line ? line_map_follow(&moved->map, VERSION_OLD, line, &changed) : 0;
    return changed || moved->file == NONE ? 0 : line;
}

static uint32_t follow_element(const Spectrum *earlier, enum layer layer,
                               const struct element *element, const struct moved_file *moved,
                               Builder *builder) {
    uint32_t line = follow_line(moved, element->line);
    if (line == 0)
        return NONE;
    uint32_t index = builder_element(builder, layer, moved->file, line, element->detail);
    if (element->function != NONE) {
        const struct function *function = &earlier->functions.items[element->function];
        builder_set_function(builder, index,
                             builder_function(builder, moved->file, function->name,
                                              follow_line(moved, function->first_line),
                                              follow_line(moved, function->last_line)));
    }
    return index;
}

void snapshot_carry_over(Repo *repo, const Provenance *provenance, Spectrum *earlier,
                         Builder *builder) {
    g_autofree struct moved_file *files =
        g_new0(struct moved_file, spectrum_file_count(earlier) + 1);
    for (uint32_t file = 0; file < spectrum_file_count(earlier); file++)
        files[file] = follow_file(repo, provenance, spectrum_path(earlier, file), builder);
    VEC_EACH(function, &earlier->functions) {
        const struct moved_file *moved = &files[function->file];
        if (follow_line(moved, function->first_line))
            builder_function(builder, moved->file, function->name,
                             follow_line(moved, function->first_line),
                             follow_line(moved, function->last_line));
    }
    index_vec maps[LAYER_COUNT] = {0};
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        VEC_EACH(element, &earlier->elements[layer])
            VEC_PUSH(&maps[layer],
                     follow_element(earlier, layer, element, &files[element->file], builder));

    g_auto(index_vec) members = {0};
    VEC_EACH(run, &earlier->runs) {
        builder_add_run(builder, &(struct run){.name = g_strdup(run->name),
                                               .origin = g_steal_pointer(&run->origin),
                                               .output = g_steal_pointer(&run->output),
                                               .verdict = run->verdict,
                                               .flaky = run->flaky,
                                               .has_coverage = run->has_coverage});
        builder_select_run(builder, run->name);
        for (int layer = 0; layer < LAYER_COUNT; layer++) {
            row_members(&run->rows[layer], &members);
            VEC_EACH(member, &members)
                if (*member < maps[layer].count && maps[layer].items[*member] != NONE)
                    builder_cover(builder, layer, maps[layer].items[*member]);
        }
    }
    builder_select_run(builder, NULL);
    for (int layer = 0; layer < LAYER_COUNT; layer++)
        VEC_FREE(&maps[layer]);
    for (uint32_t file = 0; file < spectrum_file_count(earlier); file++)
        VEC_FREE(&files[file].map);
}
