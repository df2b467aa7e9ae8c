#include "base/text.h"
#include "src/command.h"
#include "src/console.h"
#include "src/json.h"
#include "src/table.h"

enum {
    DEFAULT_TOP = 10
};

struct request {
    Analysis *analysis;
    struct method method;
    const Commits *commits;
    size_t count;
};

static void write_text(const struct request *request) {
    struct table table = {.alignment = "lrllll"};
    table_add_headings(&table, "rank score commit date suspect summary");
    for (const struct suspect_commit *commit = request->commits->items;
         commit < request->commits->items + request->count; commit++) {
        const struct touched_file *file = commit->files.items;
        struct place place = analysis_place(request->analysis, file->lines.items[0]);
        char rank[RANK_TEXT_SIZE];
        g_autofree char *date = text_date(file->note.time);
        table_add(&table, "%s",
                  rank_text(&(struct entry){.rank_best = commit->rank_best,
                                            .rank_worst = commit->rank_worst},
                            rank));
        table_add(&table, "%.2f", commit->score);
        table_add(&table, "%.*s", REPO_SHORT_ID, commit->id ? commit->id : "");
        table_add(&table, "%s", commit->id ? date : "");
        table_add(&table, "%s:%u", place.path, place.line);
        table_add(&table, "%s", file->note.summary);
    }
    table_write(&table, stdout);
}

static void write_json(const struct request *request) {
    struct json json = {.out = stdout};
    json_open(&json, NULL, '{');
    json_open(&json, "commits", '[');
    for (size_t i = 0; i < request->count; i++) {
        const struct suspect_commit *commit = &request->commits->items[i];
        json_open(&json, NULL, '{');
        json_string(&json, "id", commit->id);
        json_string(&json, "summary", commit->files.items->note.summary);
        json_string(&json, "author", commit->files.items->note.author);
        json_number(&json, "time", (double)commit->files.items->note.time);
        json_number(&json, "score", commit->score);
        json_number(&json, "rank_best", commit->rank_best);
        json_number(&json, "rank_worst", commit->rank_worst);
        json_open(&json, "lines", '[');
        VEC_EACH(file, &commit->files)
            VEC_EACH(line, &file->lines) {
                json_open(&json, NULL, '{');
                json_string(&json, "file", analysis_place(request->analysis, *line).path);
                json_number(&json, "line", analysis_place(request->analysis, *line).line);
                json_close(&json, '}');
            }
        json_close(&json, ']');
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_strings(&json, "warnings", analysis_warnings(request->analysis));
    json_close(&json, '}');
}

static void *list(void *context, struct progress *progress, GError **error) {
    struct request *request = context;
    request->commits = analysis_commits(request->analysis, &request->method, progress);
    return request;
}

static bool run_commits(const struct options *options, GError **error) {
    struct request request = {0};
    size_t as_json = 0;
    uint32_t top = DEFAULT_TOP;
    if (!options_method(options, &request.method, error) ||
        !option_number("--top", options->top, 0, &top, error) ||
        !option_choose("--format", options->format, (const char *[]){"text", "json", NULL},
                       &as_json, error))
        return false;
    struct analysis_options opening = options_for_analysis(options);
    g_autoptr(Analysis) analysis = request.analysis = console_open(&opening, NULL, error);
    if (!analysis)
        return false;
    console_follow(list, &request, NULL);
    if (request.commits->count == 0)
        return fail(error, "%s", NO_COMMITS);
    request.count = top ? MIN(top, request.commits->count) : request.commits->count;
    (as_json ? write_json : write_text)(&request);
    return true;
}

const struct command commits_command = {
    .name = "commits",
    .usage = "[INPUT...] [--format text|json]",
    .summary = "Print the commits that most likely brought the fault in.",
    .options = INPUT_OPTIONS "by augment top format",
    .run = run_commits,
};
