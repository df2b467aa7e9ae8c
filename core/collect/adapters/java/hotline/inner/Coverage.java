package hotline.inner;

import com.eclipsesource.json.JsonArray;
import com.eclipsesource.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jacoco.core.instr.Instrumenter;
import org.jacoco.core.internal.data.CRC64;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Has JaCoCo put probes into classes, and turns the probes that were hit into lines. */
final class Coverage {
  private static final class Measured {
    String name;
    ProbeMap map;
    boolean[] probes;
    // A class is initialised once, for the first test that uses it, but that counts for all.
    final List<ProbeMap.Step> initialisation = new ArrayList<>();
    final List<ProbeMap.Step> shared = new ArrayList<>();
  }

  private final Map<Long, Measured> classes = new ConcurrentHashMap<>();
  private final Instrumenter instrumenter = new Instrumenter(Coverage::loadProbes);
  private int visit;

  @SuppressWarnings("PMD.UnusedFormalParameter") // JaCoCo sets the signature
  private static int loadProbes(long id, String name, int count, MethodVisitor code) {
    code.visitLdcInsn(id);
    code.visitMethodInsn(Opcodes.INVOKESTATIC, Runners.HOOKS, "probes", "(J)[Z", false);
    return 2;
  }

  byte[] instrument(String name, byte[] bytes) throws IOException {
    Measured measured = new Measured();
    measured.name = name.replace('/', '.');
    measured.map = new ProbeMap(bytes);
    measured.probes = new boolean[measured.map.probes.size()];
    if (measured.map.path == null) {
      return bytes;
    }
    classes.putIfAbsent(CRC64.classId(bytes), measured);
    return instrumenter.instrument(bytes, name);
  }

  boolean[] probes(long classId) {
    return classes.get(classId).probes;
  }

  private static void takeHits(Measured measured, List<ProbeMap.Step> steps) {
    boolean[] probes = measured.probes;
    for (int i = 0; i < probes.length; i++) {
      if (probes[i]) {
        probes[i] = false;
        ProbeMap.Step step = measured.map.probes.get(i);
        steps.add(step);
        if (step != null && step.initialisesClass) {
          measured.initialisation.add(step);
        }
      }
    }
  }

  /** What ran since the last test, such as a class's set-up, counts for the tests that follow. */
  synchronized void share(boolean anew) {
    for (Measured measured : classes.values()) {
      if (anew) {
        measured.shared.clear();
      }
      takeHits(measured, anew ? measured.shared : new ArrayList<>());
    }
  }

  /** An exception leaves its line before the next probe, so the lines of `stack` are added. */
  synchronized void take(JsonObject record, List<StackTraceElement> stack) {
    Map<String, JsonArray> lines = new LinkedHashMap<>();
    Map<String, JsonArray> branches = new LinkedHashMap<>();
    visit++;
    for (Measured measured : classes.values()) {
      List<ProbeMap.Step> steps = new ArrayList<>(measured.shared);
      takeHits(measured, steps);
      for (StackTraceElement frame : stack) {
        if (frame.getClassName().equals(measured.name)) {
          steps.add(measured.map.firstOfLine.get(frame.getLineNumber()));
        }
      }
      if (!steps.isEmpty()) {
        steps.addAll(measured.initialisation);
        follow(steps, lines.computeIfAbsent(measured.map.path, path -> new JsonArray()),
            branches.computeIfAbsent(measured.map.path, path -> new JsonArray()));
      }
    }
    record.add("lines", object(lines)).add("branches", object(branches));
  }

  private void follow(List<ProbeMap.Step> steps, JsonArray lines, JsonArray branches) {
    for (ProbeMap.Step last : steps) {
      for (ProbeMap.Step step = last; step != null && step.visited != visit; step = step.before) {
        step.visited = visit;
        if (step.branch >= 0) {
          branches.add(step.line).add(step.branch);
        } else {
          lines.add(step.line);
        }
      }
    }
  }

  private static JsonObject object(Map<String, JsonArray> members) {
    JsonObject object = new JsonObject();
    members.forEach(object::add);
    return object;
  }
}
