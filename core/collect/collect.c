#include "collect/collect.h"

#include "collect/runner.h"
#include "spectrum/store.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

static char *path_of(const struct collection *collection, const char *ending) {
    g_autofree char *name = collection->shard_count
                                ? g_strdup_printf(STORE_SHARD "%u-of-%u%s", collection->shard,
                                                  collection->shard_count, ending)
                                : g_strconcat(STORE_RUN, ending, NULL);
    return store_path(collection->root, name);
}

char *collection_partial_path(const struct collection *collection) {
    return path_of(collection, STORE_PARTIAL);
}

// Instances take turns to build, and then run their tests side by side.
static bool build(struct session *session, const struct runner *runner, GError **error) {
    progress_begin(session->progress, "Building", 0);
    g_autofree char *folder = store_path(session->root, NULL);
    int lock = open(folder, O_RDONLY | O_CLOEXEC);
    bool ok = true;
    while (ok && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        g_usleep(G_USEC_PER_SEC / 20);
        ok = progress_advance(session->progress, 0, error);
    }
    ok = ok && runner_build(runner, session, error);
    close(lock);
    return ok;
}

static Provenance *describe_start(const struct collection *collection, Repo *repo) {
    Provenance *provenance = provenance_new();
    g_autofree char *tree = repo_fingerprint(repo);
    g_autofree char *command = recipe_describe(&collection->recipe);
    g_autofree char *both = g_strconcat(tree, collection->recipe.folder, command,
                                        collection->only_failed ? "\nfailed" : "", NULL);
    provenance->revision = repo_resolve(repo, REPO_HEAD, NULL);
    provenance->fingerprint = g_compute_checksum_for_string(G_CHECKSUM_SHA256, both, -1);
    provenance->started = g_get_real_time() * 1000;
    provenance->shard = collection->shard;
    provenance->shard_count = collection->shard_count;
    return provenance;
}

static bool record(const struct collection *collection, struct session *session,
                   const struct runner *runner, const char *path, GError **error) {
    g_autoptr(Repo) repo = repo_open(collection->root, NULL);
    g_autoptr(Provenance) provenance = describe_start(collection, repo);
    g_autofree char *partial = collection_partial_path(collection);
    bool can_be_last_good = provenance->revision && !collection->only_failed &&
                            collection->shard_count <= 1 && !repo_is_dirty(repo);
    g_autoptr(Recorder) recorder = session->recorder = recorder_new(repo, provenance, partial);
    if (!recorder_recall(recorder, path, !collection->anew, collection->only_failed, error))
        return false;
    session->gcov = gcov_new(recorder_builder(recorder), provenance->started);
    bool ok = runner->run(session, error);
    gcov_free(session->gcov);
    if (!ok) {
        recorder_checkpoint(recorder);
        return false;
    }
    can_be_last_good &= recorder_all_passed(recorder);
    return recorder_finish(recorder, path, runner->remedy, error) &&
           (!can_be_last_good || store_change(collection->root, STORE_LAST_GOOD, STORE_REPLACE,
                                              WORDS(provenance->revision), error));
}

char *collection_run(const struct collection *collection, struct progress *progress,
                     GError **error) {
    const struct runner *runner = runner_for(&collection->recipe);
    g_autofree char *path = path_of(collection, STORE_WHOLE);
    struct session session = {.root = collection->root,
                              .recipe = &collection->recipe,
                              .progress = progress,
                              .shard = collection->shard,
                              .shard_count = collection->shard_count};
    bool ok = store_create(collection->root, error) && session_open(&session, error) &&
              build(&session, runner, error) && record(collection, &session, runner, path, error);
    session_close(&session);
    // A mistyped command is not worth repeating, but an interrupted one is.
    if (ok || (progress && progress->cancelled))
        recipe_approve(&collection->recipe, collection->root);
    return ok ? g_steal_pointer(&path) : NULL;
}
