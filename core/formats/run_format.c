// What `hotline run` wrote: a whole run, or one shard of it.
#include "base/text.h"
#include "formats/format.h"

enum {
    MAX_NAMED_SHARDS = 10000
};

static bool recognise(const char *head, size_t length) {
    return strcmp(head, "SQLite format 3") == 0 &&
           length > RUN_FILE_ID_OFFSET + strlen(RUN_FILE_ID) &&
           memcmp(head + RUN_FILE_ID_OFFSET, RUN_FILE_ID, strlen(RUN_FILE_ID)) == 0;
}

static bool read_run(struct reading *reading, GError **error) {
    const char *path = stream_path(reading->stream);
    Provenance *provenance = provenance_new();
    g_ptr_array_add(reading->provenances, provenance);
    Spectrum *spectrum = run_file_read(path, provenance, error);
    if (!spectrum)
        return false;
    if (provenance->is_partial)
        warn(reading->warnings,
             "The run has only got as far as %zu test%s. If it was interrupted, `hotline run` "
             "resumes it.",
             spectrum->runs.count, plural(spectrum->runs.count));
    builder_absorb(reading->coverage, spectrum, NULL, false);
    for (unsigned i = 0; i < provenance->warnings->len; i++)
        warn(reading->warnings, "%s", (char *)provenance->warnings->pdata[i]);
    for (unsigned i = 0; i + 1 < reading->provenances->len; i++) {
        const Provenance *other = reading->provenances->pdata[i];
        if (g_strcmp0(other->revision, provenance->revision) != 0 ||
            other->shard_count != provenance->shard_count || other->shard == provenance->shard ||
            !provenances_agree(other, provenance))
            return fail(error,
                        "%s: is not another shard of the same run as the files before it: its "
                        "number, revision or source differs. Load one run's files.",
                        path);
    }
    return true;
}

static void warn_of_missing_shards(const GPtrArray *provenances, GPtrArray *warnings) {
    uint32_t count = provenances->len
                         ? MIN(((Provenance *)provenances->pdata[0])->shard_count, MAX_NAMED_SHARDS)
                         : 0;
    g_autoptr(GPtrArray) missing = strings_new();
    for (uint32_t shard = 1; shard <= count; shard++) {
        bool found = false;
        for (unsigned i = 0; i < provenances->len; i++)
            found |= ((Provenance *)provenances->pdata[i])->shard == shard;
        if (!found)
            g_ptr_array_add(missing, g_strdup_printf("%u/%u", shard, count));
    }
    warn_about(warnings, missing, "Shards are missing",
               "Their tests do not count until their files are added.");
}

void run_format_warn(const Spectrum *spectrum, const GPtrArray *provenances, GPtrArray *warnings) {
    g_autoptr(GPtrArray) unrun = g_ptr_array_new();
    g_autoptr(GPtrArray) failing = g_ptr_array_new();
    g_autoptr(GPtrArray) passing = g_ptr_array_new();
    VEC_EACH(run, &spectrum->runs) {
        if (run->verdict == VERDICT_UNKNOWN)
            g_ptr_array_add(unrun, run->name);
        else if (!run->has_coverage && !run->flaky && run->verdict != VERDICT_SKIPPED)
            g_ptr_array_add(run->verdict == VERDICT_FAILED ? failing : passing, run->name);
    }
    warn_of_missing_shards(provenances, warnings);
    warn_about(warnings, unrun, "Tests that could not run", "The tests view shows why.");
    warn_about(warnings, failing,
               "Failing tests left out, because their coverage could not be saved",
               "They were killed outright, or ran nothing that is measured.");
    warn_about(warnings, passing, "Passing tests left out, because they recorded no coverage", "");
}

const struct format run_format = {
    .name = "Hotline's own runs", .role = ROLE_MATRIX, .recognise = recognise, .read = read_run};
