package hotline;

import java.util.Collection;

/** What rewritten classes call. It is on the boot class path, so every class loader sees it. */
public final class Hooks {
  /** The rest of the agent, which has a class loader of its own. */
  public interface Listener {
    boolean[] probes(long classId);

    void event(String name, Object test, Object result);

    boolean skipsTest();

    Collection<Class<?>> chooseClasses(Collection<Class<?>> classes);
  }

  static Listener listener;

  private Hooks() {}

  public static boolean[] probes(long classId) {
    return listener.probes(classId);
  }

  public static void event(String name, Object test, Object result) {
    listener.event(name, test, result);
  }

  public static boolean skipsTest() {
    return listener.skipsTest();
  }

  public static Collection<Class<?>> chooseClasses(Collection<Class<?>> classes) {
    return listener.chooseClasses(classes);
  }
}
