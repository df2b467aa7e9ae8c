package hotline.inner;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jacoco.core.internal.flow.ClassProbesAdapter;
import org.jacoco.core.internal.flow.ClassProbesVisitor;
import org.jacoco.core.internal.flow.IFrame;
import org.jacoco.core.internal.flow.LabelInfo;
import org.jacoco.core.internal.flow.MethodProbesVisitor;
import org.jacoco.core.internal.instr.InstrSupport;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Which lines each of JaCoCo's probes in a class proves to have run. JaCoCo's own analysis would
 * parse the class again for every test.
 */
final class ProbeMap extends ClassProbesVisitor {
  /** A step of execution. Probes are placed so that each has one step before it at most. */
  static final class Step {
    int line;
    int branch = -1; // its number on the line, if it is one way out of a condition
    boolean initialisesClass;
    Step before;
    int visited;
  }

  final List<Step> probes = new ArrayList<>();
  final Map<Integer, Step> firstOfLine = new HashMap<>();
  String path;

  private String className;
  private final Map<Integer, Integer> branchCounts = new HashMap<>();

  ProbeMap(byte[] bytes) {
    InstrSupport.classReaderFor(bytes).accept(new ClassProbesAdapter(this, false), 0);
  }

  @Override
  public void visit(
      int version, int access, String name, String signature, String parent, String[] interfaces) {
    className = name;
  }

  @Override
  public void visitSource(String source, String debug) {
    path = className.substring(0, className.lastIndexOf('/') + 1) + source;
  }

  @Override
  public void visitTotalProbeCount(int count) {}

  @Override
  public MethodProbesVisitor visitMethod(
      int access, String name, String descriptor, String signature, String[] exceptions) {
    boolean isCompilers = (access & Opcodes.ACC_SYNTHETIC) != 0 && !name.startsWith("lambda$");
    return new Method(name.equals("<clinit>"), isCompilers);
  }

  private final class Method extends MethodProbesVisitor {
    private final boolean initialisesClass;
    private final boolean isCompilers;
    private final Map<Label, Step> targets = new HashMap<>();
    private Step current;
    private int line;

    Method(boolean initialisesClass, boolean isCompilers) {
      this.initialisesClass = initialisesClass;
      this.isCompilers = isCompilers;
    }

    private Step after(Step before) {
      Step step = new Step();
      step.line = line;
      step.before = before;
      step.initialisesClass = initialisesClass;
      return step;
    }

    private Step branch() {
      Step step = after(current);
      step.branch = branchCounts.merge(line, 1, Integer::sum) - 1;
      return step;
    }

    private Step target(Label label) {
      return targets.computeIfAbsent(label, unused -> new Step());
    }

    private void probe(int id, Step step) {
      while (probes.size() <= id) {
        probes.add(null);
      }
      probes.set(id, step);
    }

    @Override
    public void accept(MethodNode method, MethodVisitor visitor) {
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction.getOpcode() >= 0 && (current == null || current.line != line)) {
          current = after(current);
          firstOfLine.putIfAbsent(line, current);
        }
        instruction.accept(visitor);
      }
    }

    @Override
    public void visitLineNumber(int number, Label start) {
      line = isCompilers ? 0 : number;
    }

    @Override
    public void visitLabel(Label label) {
      if (!LabelInfo.isSuccessor(label)) {
        current = target(label);
      }
    }

    @Override
    public void visitProbe(int id) {
      probe(id, current);
      current = null;
    }

    @Override
    public void visitInsnWithProbe(int opcode, int id) {
      visitProbe(id);
    }

    @Override
    public void visitJumpInsn(int opcode, Label label) {
      target(label).before = opcode == Opcodes.GOTO ? current : branch();
      current = opcode == Opcodes.GOTO ? null : branch();
    }

    @Override
    public void visitJumpInsnWithProbe(int opcode, Label label, int id, IFrame frame) {
      probe(id, opcode == Opcodes.GOTO ? current : branch());
      current = opcode == Opcodes.GOTO ? null : branch();
    }

    private void visitSwitch(Label otherwise, Label[] labels) {
      for (int i = -1; i < labels.length; i++) {
        Label label = i < 0 ? otherwise : labels[i];
        if (LabelInfo.getProbeId(label) == LabelInfo.NO_PROBE) {
          target(label).before = branch();
        } else {
          probe(LabelInfo.getProbeId(label), branch());
        }
      }
      current = null;
    }

    @Override
    public void visitTableSwitchInsn(int min, int max, Label otherwise, Label... labels) {
      visitSwitch(otherwise, labels);
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] labels) {
      visitSwitch(otherwise, labels);
    }

    @Override
    public void visitTableSwitchInsnWithProbes(
        int min, int max, Label otherwise, Label[] labels, IFrame frame) {
      visitSwitch(otherwise, labels);
    }

    @Override
    public void visitLookupSwitchInsnWithProbes(
        Label otherwise, int[] keys, Label[] labels, IFrame frame) {
      visitSwitch(otherwise, labels);
    }
  }
}
