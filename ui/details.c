#include "ui/details.h"

#include "base/job.h"
#include "smv/highlighting.h"
#include "syntax/highlight.h"

// A file this small is highlighted sooner than its plain text could flicker past.
enum {
    INSTANT_SIZE = 16 << 10
};

struct colouring {
    const struct language *language;
    bool is_model;
    Document *document;
    uint8_t *tokens;
};

// One question to git. With no path, it is about the branch.
struct git_question {
    Repo **repo; // only the job that is running uses it
    char *root, *commit, *path;
    uint32_t line;
    struct blame *blame;
    char *branch;
};

struct details {
    int wake;
    GHashTable *colourings; // by path
    struct job *colouring_job;
    char *colouring_path;

    Repo *repo;
    GHashTable *answers; // questions, by "path:line"
    struct job *git_job;
    char *git_key; // NULL when the answer is no longer wanted
};

static void colouring_free(void *data) {
    struct colouring *colouring = data;
    document_unref(colouring->document);
    g_free(colouring->tokens);
    g_free(colouring);
}

static void question_free(void *data) {
    struct git_question *question = data;
    g_free(question->root);
    g_free(question->commit);
    g_free(question->path);
    blame_free(question->blame);
    g_free(question->branch);
    g_free(question);
}

struct details *details_new(int wake) {
    struct details *details = g_new0(struct details, 1);
    details->wake = wake;
    details->colourings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, colouring_free);
    details->answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, question_free);
    return details;
}

void details_collect(struct details *details) {
    if (details->colouring_job && job_has_ended(details->colouring_job))
        g_hash_table_replace(details->colourings, g_steal_pointer(&details->colouring_path),
                             job_finish(g_steal_pointer(&details->colouring_job), NULL));
    if (!details->git_job || !job_has_ended(details->git_job))
        return;
    struct git_question *question = job_finish(g_steal_pointer(&details->git_job), NULL);
    if (details->git_key)
        g_hash_table_replace(details->answers, g_steal_pointer(&details->git_key), question);
    else
        question_free(question);
}

bool details_free(struct details *details) {
    details_collect(details);
    if (details->colouring_job || details->git_job)
        return false;
    g_hash_table_unref(details->colourings);
    g_hash_table_unref(details->answers);
    repo_close(details->repo);
    g_free(details);
    return true;
}

void details_forget_history(struct details *details) {
    g_hash_table_remove_all(details->answers);
    g_clear_pointer(&details->git_key, g_free);
}

static void *colour(void *context, struct progress *progress, GError **error) {
    struct colouring *colouring = context;
    g_autoptr(Tree) tree = tree_parse(colouring->language, colouring->document);
    colouring->tokens = tree                  ? tree_highlight(tree)
                        : colouring->is_model ? smv_highlight(colouring->document)
                                              : NULL;
    return colouring;
}

const uint8_t *details_tokens(struct details *details, const char *path, Document *document) {
    const struct colouring *known = g_hash_table_lookup(details->colourings, path);
    if (known && document_equal(known->document, document))
        return known->tokens;
    bool is_instant = document->length <= INSTANT_SIZE;
    if (details->colouring_job && !is_instant)
        return NULL;
    struct colouring *colouring = g_new(struct colouring, 1);
    *colouring = (struct colouring){.language = language_of(path),
                                    .is_model = is_design_file(path),
                                    .document = document_ref(document)};
    if (is_instant) {
        g_hash_table_replace(details->colourings, g_strdup(path), colour(colouring, NULL, NULL));
        return colouring->tokens;
    }
    details->colouring_path = g_strdup(path);
    details->colouring_job = job_start(colour, colouring, details->wake);
    return NULL;
}

static void *answer(void *context, struct progress *progress, GError **error) {
    struct git_question *question = context;
    if (!*question->repo)
        *question->repo = repo_open(question->root, NULL);
    Repo *repo = *question->repo;
    if (question->path) {
        question->blame = repo_blame(repo, question->commit ? question->commit : REPO_HEAD,
                                     question->path, question->line);
        return question;
    }
    g_autofree char *name =
        question->commit ? g_strndup(question->commit, REPO_SHORT_ID) : repo_head_name(repo);
    question->branch =
        name ? g_strconcat(name, !question->commit && repo_is_dirty(repo) ? "*" : "", NULL) : NULL;
    return question;
}

static const struct git_question *ask(struct details *details, const Analysis *analysis,
                                      const char *path, uint32_t line) {
    g_autofree char *key = g_strdup_printf("%s:%u", path ? path : "", line);
    const struct git_question *known = g_hash_table_lookup(details->answers, key);
    if (known || details->git_job || !analysis_root(analysis))
        return known;
    struct git_question *question = g_new(struct git_question, 1);
    *question = (struct git_question){.repo = &details->repo,
                                      .root = g_strdup(analysis_root(analysis)),
                                      .commit = g_strdup(analysis_commit(analysis)),
                                      .path = g_strdup(path),
                                      .line = line};
    details->git_key = g_steal_pointer(&key);
    details->git_job = job_start(answer, question, details->wake);
    return NULL;
}

const struct blame *details_blame(struct details *details, const Analysis *analysis,
                                  const char *path, uint32_t line) {
    const struct git_question *question = ask(details, analysis, path, line);
    return question ? question->blame : NULL;
}

const char *details_branch(struct details *details, const Analysis *analysis) {
    const struct git_question *question = ask(details, analysis, NULL, 0);
    return question ? question->branch : NULL;
}
