// Maven, with our agent in the JVM that runs the tests. The agent is compiled once, into the user's
// cache, against the JaCoCo that Maven fetches.
#include "base/embed.h"
#include "base/janitor.h"
#include "collect/journal.h"
#include "collect/runner.h"

#include <errno.h>

EMBED_FILE(pom_source, "core/collect/adapters/java/pom.xml");
EMBED_FILE(agent_source, "core/collect/adapters/java/hotline/Agent.java");
EMBED_FILE(hooks_source, "core/collect/adapters/java/hotline/Hooks.java");
EMBED_FILE(runners_source, "core/collect/adapters/java/hotline/inner/Runners.java");
EMBED_FILE(recorder_source, "core/collect/adapters/java/hotline/inner/Recorder.java");
EMBED_FILE(coverage_source, "core/collect/adapters/java/hotline/inner/Coverage.java");
EMBED_FILE(probes_source, "core/collect/adapters/java/hotline/inner/ProbeMap.java");

static const struct adapter_file FILES[] = {{"pom.xml", pom_source},
                                            {"Agent.java", agent_source},
                                            {"Hooks.java", hooks_source},
                                            {"Runners.java", runners_source},
                                            {"Recorder.java", recorder_source},
                                            {"Coverage.java", coverage_source},
                                            {"ProbeMap.java", probes_source},
                                            {0}};

// The agent's libraries get a class loader of their own, so that they cannot clash with the
// project's.
static const char COMPILE[] =
    "set -e; [ -z \"${JAVA_HOME:-}\" ] || PATH=$JAVA_HOME/bin:$PATH\n"
    "\"$0\" --batch-mode --quiet -f \"$1/pom.xml\" dependency:copy-dependencies "
    "-DoutputDirectory=lib\n"
    "cd \"$1\"; mkdir classes; javac -nowarn -source 8 -target 8 -cp 'lib/*' -d classes ./*.java\n"
    "jar cf lib/inner.jar -C classes hotline/inner; rm -r classes/hotline/inner\n"
    "printf 'Premain-Class: hotline.Agent\\nBoot-Class-Path: agent.jar\\n' >manifest; jar cfm "
    "agent.jar manifest -C classes hotline";

static GStrv detect(const char *folder) {
    return folder_has(folder, "pom.xml") ? g_strdupv((char **)WORDS("mvn", "test")) : NULL;
}

static bool claims(const Recipe *recipe) {
    return recipe_starts(recipe, "mvn mvnw");
}

static char *agent_folder(void) {
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA1);
    for (const struct adapter_file *file = FILES; file->name; file++)
        g_checksum_update(sum, (const guchar *)file->text, -1);
    return g_strdup_printf("%s/hotline/java-%.12s", g_get_user_cache_dir(),
                           g_checksum_get_string(sum));
}

static bool build(struct session *session, GError **error) {
    session->build = agent_folder();
    if (folder_has(session->build, "agent.jar"))
        return true;
    progress_begin(session->progress, "Fetching JaCoCo and building the agent, once", 0);
    g_autofree char *draft = g_strconcat(session->build, "-", path_base(session->scratch), NULL);
    janitor_adopt(draft);
    bool ok = adapter_unpack(FILES, draft, error) &&
              session_do(session, session->recipe->folder,
                         WORDS("sh", "-c", COMPILE, session->recipe->command[0], draft), error);
    // Another instance may have been quicker.
    if (ok && rename(draft, session->build) != 0 && !folder_has(session->build, "agent.jar"))
        ok = fail(error, "%s: cannot be written: %s", session->build, g_strerror(errno));
    scratch_remove(draft);
    return ok;
}

static bool is_normal_end(int status) {
    return status == 0;
}

static bool run(struct session *session, GError **error) {
    g_auto(GStrv) command = g_strdupv(session->recipe->command);
    g_auto(GStrv) environment = g_strdupv(session->environment);
    // Probes make stack frames larger, so the stack gets twice its usual size.
    g_autofree char *agent = g_strdup_printf("-Xss2m \"-javaagent:%s/agent.jar=%s/lib\"",
                                             session->build, session->build);
    words_extend(&command, WORDS("--batch-mode", "--quiet", "-Dmaven.test.failure.ignore=true",
                                 "-Dsurefire.skipAfterFailureCount=0", "-Djacoco.skip=true",
                                 "-DdisableXmlReport=true"));
    environment_prepend(&environment, "JAVA_TOOL_OPTIONS", agent, " ");
    // Maven's own JVM is short-lived, and starts much sooner without the optimising compiler. Its
    // stack frames are then larger.
    environment_prepend(&environment, "MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -Xss16m", " ");
    return journal_run(session,
                       &(struct adapter){.command = command,
                                         .environment = environment,
                                         .is_normal_end = is_normal_end},
                       error);
}

const struct runner maven_runner = {.detect = detect,
                                    .claims = claims,
                                    .build = build,
                                    .run = run,
                                    .remedy = "Check that Surefire runs JUnit 4 or 5 tests in a "
                                              "JVM of their own: forkCount must not be 0."};
