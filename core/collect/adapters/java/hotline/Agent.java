package hotline;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;

/** Loads into every JVM of the build, and starts recording in those that run tests. */
public final class Agent {
  private Agent() {}

  public static void premain(String libraries, Instrumentation instrumentation) throws Exception {
    if (!System.getProperty("sun.java.command", "").contains("surefire")) {
      return;
    }
    File[] jars = new File(libraries).listFiles();
    URL[] urls = new URL[jars.length];
    for (int i = 0; i < jars.length; i++) {
      urls[i] = jars[i].toURI().toURL();
    }
    Hooks.listener = (Hooks.Listener) new URLClassLoader(urls, null)
                         .loadClass("hotline.inner.Recorder")
                         .getConstructor(Instrumentation.class)
                         .newInstance(instrumentation);
  }
}
