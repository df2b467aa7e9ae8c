package hotline.inner;

import com.eclipsesource.json.Json;
import com.eclipsesource.json.JsonObject;
import com.eclipsesource.json.JsonValue;
import hotline.Hooks;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.Timer;
import java.util.TimerTask;
import java.util.concurrent.locks.ReentrantLock;

/** Records each test's verdict and coverage. journal.h has the protocol. */
public final class Recorder implements Hooks.Listener, ClassFileTransformer {
  private final JsonObject orders;
  private final FileOutputStream journal;
  private final Set<String> done;
  private final Set<String> alone; // null in the first pass
  private final Coverage coverage = new Coverage();
  private final Timer timer = new Timer("hotline", true);
  private final Map<String, Integer> repeats = new HashMap<>();

  // Probes are the whole JVM's, so tests that would run side by side take turns.
  private final ReentrantLock turn = new ReentrantLock();
  private volatile boolean onPlatform;
  private String origin;
  private String test;
  private volatile boolean skips;
  private String verdict;
  private Throwable failure;
  private TimerTask watchdog;

  public Recorder(Instrumentation instrumentation) throws IOException {
    orders = Json.parse(new String(Files.readAllBytes(Paths.get(System.getenv("HOTLINE_ORDERS"))),
                            StandardCharsets.UTF_8))
                 .asObject();
    journal = new FileOutputStream(orders.getString("journal", null), true);
    done = names("done");
    alone = orders.get("alone") == null ? null : names("alone");
    instrumentation.addTransformer(this);
    Runtime.getRuntime().addShutdownHook(new Thread(this::shutDown));
  }

  private Set<String> names(String key) {
    Set<String> names = new HashSet<>();
    for (JsonValue name : orders.get(key).asArray()) {
      names.add(name.asString());
    }
    return names;
  }

  private void log(JsonObject record) {
    try {
      journal.write((record + "\n").getBytes(StandardCharsets.UTF_8));
    } catch (IOException cause) {
      throw new UncheckedIOException(cause);
    }
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    if (name == null || redefined != null || domain == null || domain.getCodeSource() == null
        || domain.getCodeSource().getLocation() == null) {
      return null;
    }
    try {
      String path = domain.getCodeSource().getLocation().toURI().getPath();
      if (path == null || !path.startsWith(orders.getString("root", "") + "/")
          || (path.endsWith(".jar") && !path.contains("/target/")) || name.contains("$Mock")
          || name.contains("$$")) {
        return Runners.hook(name, bytes);
      }
      byte[] measured = coverage.instrument(name, bytes);
      return path.contains("test-classes") && (alone != null || !done.isEmpty())
          ? Runners.makeSkippable(measured)
          : measured;
    } catch (IOException | URISyntaxException cause) {
      return null;
    }
  }

  @Override
  public boolean[] probes(long classId) {
    return coverage.probes(classId);
  }

  @Override
  public boolean skipsTest() {
    return skips;
  }

  private static String originOf(String name) {
    return name.split("[$#]")[0];
  }

  @Override
  public Collection<Class<?>> chooseClasses(Collection<Class<?>> classes) {
    Set<String> wanted = new HashSet<>();
    Set<String> first = names("first");
    if (alone != null) {
      alone.forEach(name -> wanted.add(originOf(name)));
    }
    int shards = orders.getInt("shard_count", 0);
    List<Class<?>> chosen = new ArrayList<>();
    for (Class<?> type : classes) {
      String name = originOf(type.getName());
      boolean inShard =
          shards == 0 || Math.floorMod(name.hashCode(), shards) == orders.getInt("shard", 0) - 1;
      // A suite's own name says nothing of the tests in it.
      if (alone != null ? wanted.contains(name) || name.matches(".*(Suite|AllTests).*")
                        : inShard && !done.contains(name)) {
        chosen.add(type);
        log(new JsonObject().add("plan", countTests(type)));
      }
    }
    chosen.sort(Comparator.comparing(type -> !first.contains(originOf(type.getName()))));
    return classes instanceof Set ? new LinkedHashSet<>(chosen) : chosen;
  }

  /** Only an estimate, for the progress line. */
  private static int countTests(Class<?> type) {
    try {
      return (int) Arrays.stream(type.getDeclaredMethods())
          .filter(
              method -> method.getReturnType() == void.class && (method.getModifiers() & ~1) == 0)
          .count();
    } catch (LinkageError cause) {
      return 1;
    }
  }

  private static Object call(Object target, String name) {
    try {
      Method method = target.getClass().getMethod(name);
      method.setAccessible(true);
      Object result = method.invoke(target);
      return result instanceof Optional ? ((Optional<?>) result).orElse(null) : result;
    } catch (ReflectiveOperationException | RuntimeException cause) {
      return null;
    }
  }

  @Override
  public void event(String name, Object subject, Object result) {
    if (name.startsWith("execution")) {
      onPlatform = true;
      platformEvent(name, subject, result);
    } else if (!onPlatform) {
      junit4Event(name, subject);
    }
  }

  private void junit4Event(String event, Object subject) {
    boolean isOutcome = event.endsWith("Failure") || event.endsWith("Failed");
    Object description = isOutcome ? call(subject, "getDescription") : subject;
    Object method = call(description, "getMethodName");
    String name = call(description, "getClassName") + (method == null ? "" : "#" + method);
    if (event.equals("fireTestStarted")) {
      begin(name);
    } else if (event.equals("fireTestFinished")) {
      end();
    } else {
      conclude(name, event.equals("fireTestFailure") ? "failed" : "skipped",
          isOutcome ? (Throwable) call(subject, "getException") : null);
    }
  }

  private void platformEvent(String event, Object descriptor, Object result) {
    Object source = call(descriptor, "getSource");
    boolean isTest = Boolean.TRUE.equals(call(descriptor, "isTest"));
    Object type = source == null ? null : call(source, "getClassName");
    String own = String.valueOf(call(descriptor, "getLegacyReportingName")).replace("()", "");
    String name = type == null || type.equals(own) ? own : type + "#" + own;
    if (event.equals("executionSkipped")) {
      conclude(name, "skipped", null);
    } else if (event.equals("executionStarted")) {
      if (isTest) {
        begin(name);
      }
    } else {
      String status = String.valueOf(call(result, "getStatus"));
      if (!status.equals("SUCCESSFUL")) {
        conclude(name, status.equals("FAILED") ? "failed" : "skipped",
            (Throwable) call(result, "getThrowable"));
      }
      if (isTest) {
        end();
      }
    }
  }

  private void begin(String name) {
    turn.lock();
    // A test may run JUnit itself.
    if (turn.getHoldCount() > 1) {
      return;
    }
    boolean isNewClass = !originOf(name).equals(origin);
    if (isNewClass) {
      finishOrigin();
    }
    coverage.share(isNewClass);
    int repeat = repeats.merge(name, 1, Integer::sum);
    String unique = repeat > 1 ? name + " #" + repeat : name;
    origin = originOf(name);
    skips = done.contains(unique) || (alone != null && !alone.contains(unique));
    verdict = "passed";
    failure = null;
    if (skips) {
      return;
    }
    test = unique;
    log(new JsonObject().add("start", test).add("origin", origin));
    Thread thread = Thread.currentThread();
    watchdog = new TimerTask() {
      @Override
      public void run() {
        cutShort(thread, "Timed out after " + orders.get("timeout") + " s");
        Runtime.getRuntime().halt(1);
      }
    };
    timer.schedule(watchdog, (long) (orders.getDouble("timeout", 0) * 1000));
  }

  /**
   * Outside a test, it is a class's set-up or tear-down that failed, or a test that never starts.
   */
  private void conclude(String name, String outcome, Throwable cause) {
    boolean isOutside = !turn.isHeldByCurrentThread();
    if (isOutside) {
      begin(name);
    }
    if (turn.getHoldCount() == 1 && !verdict.equals("failed")) {
      verdict = outcome;
      failure = cause;
    }
    if (isOutside) {
      end();
    }
  }

  private void end() {
    if (turn.getHoldCount() == 1) {
      logEnd(false);
      skips = false;
    }
    if (turn.isHeldByCurrentThread()) {
      turn.unlock();
    }
  }

  private synchronized void logEnd(boolean isLast) {
    if (test == null) {
      return;
    }
    watchdog.cancel();
    StringWriter output = new StringWriter();
    List<StackTraceElement> stack = new ArrayList<>();
    Set<Throwable> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    for (Throwable cause = failure; cause != null && seen.add(cause); cause = cause.getCause()) {
      stack.addAll(Arrays.asList(cause.getStackTrace()));
    }
    if (failure != null) {
      failure.printStackTrace(new PrintWriter(output));
    }
    JsonObject record = new JsonObject()
                            .add("end", test)
                            .add("origin", origin)
                            .add("verdict", verdict)
                            .add("output", output.toString())
                            .add("last", isLast);
    coverage.take(record, stack);
    log(record);
    test = null;
  }

  private synchronized void cutShort(Thread thread, String why) {
    verdict = "failed";
    failure = new Error(why);
    failure.setStackTrace(thread.getStackTrace());
    logEnd(true);
  }

  private void finishOrigin() {
    if (origin != null) {
      log(new JsonObject().add("finished", origin));
    }
  }

  private void shutDown() {
    if (test == null) {
      finishOrigin();
      return;
    }
    for (Map.Entry<Thread, StackTraceElement[]> thread : Thread.getAllStackTraces().entrySet()) {
      if (Arrays.stream(thread.getValue())
              .anyMatch(frame -> frame.getMethodName().equals("exit"))) {
        cutShort(thread.getKey(), "The test called System.exit");
      }
    }
  }
}
