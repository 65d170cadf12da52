package dev.trowel.helm;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.sun.jna.Platform;
import dev.trowel.helm.Engine.Answer;
import dev.trowel.helm.Engine.Request;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One child JVM that has loaded Helm, with its private scratch directory. Not thread-safe. */
final class EngineProcess implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(EngineProcess.class);
  private static final ClassLoader LOADER = requireNonNull(EngineProcess.class.getClassLoader());

  /** The JVM only passes texts to and from Helm, so it gets as little as it can do with. */
  private static final List<String> JVM_FLAGS =
      List.of(
          "-Xint",
          "-XX:+UseSerialGC",
          "-Xms4m",
          "-Xmx256m",
          "-XX:-UsePerfData",
          "-Xlog:disable",
          "-XX:+DisplayVMOutputToStderr",
          "-Djna.encoding=UTF-8",
          "-Djna.nosys=true");

  private final Path scratch;
  private final Process process;
  private int answered;

  private EngineProcess(Path scratch, Process process) {
    this.scratch = scratch;
    this.process = process;
  }

  static EngineProcess start(Path temporary, Duration idleLimit) throws IOException {
    Path scratch = Files.createTempDirectory(temporary, "trowel-helm-").toAbsolutePath();
    try {
      unpackClasses(scratch.resolve("classes"));
      String library = unpackLibrary(scratch);
      List<String> command = new ArrayList<>();
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      command.addAll(JVM_FLAGS);
      command.addAll(
          List.of("-Djna.tmpdir=" + scratch, "-cp", "classes", EngineMain.class.getName()));
      command.addAll(List.of(scratch.toString(), library, idleLimit.toString()));
      ProcessBuilder builder = new ProcessBuilder(command);
      // Helm must see no cluster and no registry login, and the JVM no JAVA_TOOL_OPTIONS.
      builder.environment().keySet().retainAll(Set.of("SystemRoot", "LANG", "LC_ALL"));
      builder.environment().put("HOME", scratch.toString());
      builder.environment().put("KUBECONFIG", scratch.resolve(EngineMain.KUBECONFIG).toString());
      builder.environment().put("MALLOC_ARENA_MAX", "1");
      builder.environment().put("GOMAXPROCS", "1");
      // Helm's warnings quote values.
      builder.redirectError(ProcessBuilder.Redirect.DISCARD);
      return new EngineProcess(scratch, builder.directory(scratch.toFile()).start());
    } catch (IOException | RuntimeException e) {
      remove(scratch);
      throw e;
    }
  }

  /** How many requests it has answered. */
  int answered() {
    return answered;
  }

  /** After any exception the process must be closed, since it may still be at work. */
  Answer ask(Request request, Duration limit)
      throws IOException, InterruptedException, TimeoutException {
    Path chart = scratch.resolve(request.chart().checksum());
    if (!Files.exists(chart)) {
      ClassPathFolder.write(request.chart().files(), chart);
    }
    Files.writeString(scratch.resolve(EngineMain.IMAGES), request.images());
    Path values = Files.writeString(scratch.resolve(EngineMain.VALUES), request.values());

    DataOutputStream requests = new DataOutputStream(process.getOutputStream());
    requests.write(0);
    requests.writeUTF(request.chart().checksum());
    requests.writeUTF(request.release());
    requests.writeUTF(request.namespace());
    requests.writeUTF(request.kubernetesVersion());
    requests.flush();

    DataInputStream answers = new DataInputStream(process.getInputStream());
    awaitOutput(answers, limit);
    int outcome = answers.readByte();
    byte[] text = new byte[answers.readInt()];
    answers.readFully(text);
    if (outcome == EngineMain.BROKEN) {
      throw new IOException(new String(text, UTF_8));
    }
    Files.delete(values);
    answered++;
    return new Answer(outcome == EngineMain.RENDERED, new String(text, UTF_8));
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    remove(scratch);
  }

  /** A read from a pipe would ignore both an interrupt and the time limit. */
  private void awaitOutput(InputStream output, Duration limit)
      throws IOException, InterruptedException, TimeoutException {
    long deadline = System.nanoTime() + limit.toNanos();
    while (output.available() == 0) {
      if (process.waitFor(2, TimeUnit.MILLISECONDS) && output.available() == 0) {
        throw new IOException("its process ended with the status " + process.exitValue());
      }
      if (System.nanoTime() - deadline > 0) {
        throw new TimeoutException();
      }
    }
  }

  /** The jars themselves may be nested in another, where a class path cannot name them. */
  private static void unpackClasses(Path classes) throws IOException {
    String main = EngineMain.class.getName().replace('.', '/') + ".class";
    for (String anchor :
        List.of(
            "com/sun/jna/Native.class",
            "com/marcnuri/helm/TemplateCommand.class",
            "com/marcnuri/helm/jni/HelmLib.class",
            main)) {
      ClassPathFolder.write(
          ClassPathFolder.around(
              LOADER,
              anchor,
              file ->
                  anchor.equals(main)
                      ? main.endsWith("/" + file)
                      : file.endsWith(".class") || file.startsWith(Platform.RESOURCE_PREFIX + "/")),
          requireNonNull(classes.resolve(anchor).getParent()));
    }
  }

  /**
   * helm-java's own loader takes the first library that it finds, whatever its platform, and
   * downloads one if there is none.
   */
  private static String unpackLibrary(Path directory) throws IOException {
    String system = Platform.isMac() ? "darwin" : Platform.isWindows() ? "windows" : "linux";
    String platform = system + (Platform.isARM() ? "-arm64" : "-amd64");
    String name =
        "helm-" + platform + (Platform.isMac() ? ".dylib" : Platform.isWindows() ? ".dll" : ".so");
    try (InputStream library = LOADER.getResourceAsStream(name)) {
      if (library == null) {
        throw new IOException("add the dependency com.marcnuri.helm-java:" + platform);
      }
      Files.copy(library, directory.resolve(name));
    }
    return name;
  }

  private static void remove(Path scratch) {
    try {
      if (Files.exists(scratch)) {
        MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      LOG.warn("Could not remove {}", scratch, e);
    }
  }
}
