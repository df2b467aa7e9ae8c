#include "collect/runner.h"

#include "base/parallel.h"

// The last claims anything.
static const struct runner *const RUNNERS[] = {&each_runner,     &ctest_runner,  &meson_runner,
                                               &automake_runner, &maven_runner,  &go_runner,
                                               &pytest_runner,   &command_runner};

GStrv runner_detect(const char *folder) {
    GStrv command = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(RUNNERS) && !command; i++)
        command = RUNNERS[i]->detect ? RUNNERS[i]->detect(folder) : NULL;
    return command;
}

const struct runner *runner_for(const Recipe *recipe) {
    const struct runner *const *runner = RUNNERS;
    while ((*runner)->claims && !(*runner)->claims(recipe))
        runner++;
    return *runner;
}

bool runner_build(const struct runner *runner, struct session *session, GError **error) {
    const char *own = session->recipe->build;
    return (!own || session_do(session, session->recipe->folder, WORDS("sh", "-c", own), error)) &&
           (!runner->build || runner->build(session, error));
}

bool recipe_starts(const Recipe *recipe, const char *names) {
    return text_is_one_of(path_base(recipe->command[0]), names);
}

char *recipe_target_folder(const Recipe *recipe) {
    const char *named = words_option(recipe->command, "-C", "--directory");
    return g_canonicalize_filename(named ? named : ".", recipe->folder);
}

uint32_t jobs_named(const char *value, uint32_t otherwise) {
    uint32_t count = 0;
    if (!value)
        return otherwise;
    return text_read_uint(&value, &count) && count > 0 ? count : (uint32_t)parallel_width();
}

bool adapter_unpack(const struct adapter_file *files, const char *folder, GError **error) {
    bool ok = folder_create(folder, error);
    for (; ok && files->name; files++) {
        g_autofree char *path = g_build_filename(folder, files->name, NULL);
        ok = file_put(path, files->text, strlen(files->text), 0666, error);
    }
    return ok;
}
