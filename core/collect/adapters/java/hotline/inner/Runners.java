package hotline.inner;

import org.objectweb.asm.AnnotationVisitor;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Puts calls to the hooks at the start of methods of JUnit, of Surefire and of the tests. */
@SuppressWarnings("PMD.UnusedFormalParameter") // every rewrite has one signature
final class Runners implements Opcodes {
  static final String HOOKS = "hotline/Hooks";

  private interface Prologue {
    void write(MethodVisitor code, String method, Type[] parameters, boolean isTest);
  }

  private Runners() {}

  /** Null for a class that is not a runner's. */
  static byte[] hook(String name, byte[] bytes) {
    if (name.equals("org/junit/runner/notification/RunNotifier")
        || name.equals("org/junit/platform/launcher/core/ExecutionListenerAdapter")) {
      return rewrite(bytes, Runners::reportEvent);
    }
    boolean listsClasses =
        name.startsWith("org/apache/maven/surefire/") && name.endsWith("/TestsToRun");
    return listsClasses ? rewrite(bytes, Runners::chooseClasses) : null;
  }

  /** No runner can be asked to leave one test out, so a test's own method returns at once. */
  static byte[] makeSkippable(byte[] bytes) {
    return rewrite(bytes, Runners::skip);
  }

  private static void reportEvent(
      MethodVisitor code, String method, Type[] parameters, boolean isTest) {
    if (method.matches(
            "fireTest(Started|Finished|Failure|AssumptionFailed|Ignored)|execution(Started|Finished|Skipped)")) {
      code.visitLdcInsn(method);
      code.visitVarInsn(ALOAD, 1);
      code.visitVarInsn(ALOAD, parameters.length);
      code.visitMethodInsn(INVOKESTATIC, HOOKS, "event",
          "(Ljava/lang/String;Ljava/lang/Object;Ljava/lang/Object;)V", false);
    }
  }

  private static void chooseClasses(
      MethodVisitor code, String method, Type[] parameters, boolean isTest) {
    if (method.equals("<init>") && parameters.length == 1) {
      code.visitVarInsn(ALOAD, 1);
      code.visitMethodInsn(INVOKESTATIC, HOOKS, "chooseClasses",
          "(Ljava/util/Collection;)Ljava/util/Collection;", false);
      code.visitTypeInsn(CHECKCAST, parameters[0].getInternalName());
      code.visitVarInsn(ASTORE, 1);
    }
  }

  private static void skip(MethodVisitor code, String method, Type[] parameters, boolean isTest) {
    if (isTest) {
      Label body = new Label();
      code.visitMethodInsn(INVOKESTATIC, HOOKS, "skipsTest", "()Z", false);
      code.visitJumpInsn(IFEQ, body);
      code.visitInsn(RETURN);
      code.visitLabel(body);
      code.visitFrame(F_SAME, 0, null, 0, null);
      code.visitInsn(NOP);
    }
  }

  private static byte[] rewrite(byte[] bytes, Prologue prologue) {
    ClassReader reader = new ClassReader(bytes);
    ClassWriter writer = new ClassWriter(0);
    boolean hasFrames = reader.readShort(6) >= V1_6;
    reader.accept(new ClassVisitor(ASM9, writer) {
      @Override
      public MethodVisitor visitMethod(
          int access, String name, String descriptor, String signature, String[] exceptions) {
        return new MethodVisitor(
            ASM9, super.visitMethod(access, name, descriptor, signature, exceptions)) {
          private boolean isTest = name.startsWith("test");

          @Override
          public AnnotationVisitor visitAnnotation(String type, boolean visible) {
            isTest |= type.endsWith("Test;");
            return super.visitAnnotation(type, visible);
          }

          @Override
          public void visitCode() {
            super.visitCode();
            prologue.write(
                this, name, Type.getArgumentTypes(descriptor), isTest && descriptor.endsWith(")V"));
          }

          @Override
          public void visitFrame(
              int type, int localCount, Object[] locals, int stackCount, Object[] stack) {
            if (hasFrames) {
              super.visitFrame(type, localCount, locals, stackCount, stack);
            }
          }

          @Override
          public void visitMaxs(int stack, int locals) {
            super.visitMaxs(Math.max(stack, 3), locals);
          }
        };
      }
    }, 0);
    return writer.toByteArray();
  }
}
