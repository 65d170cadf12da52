package dev.trowel.interop.landscape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The directories that the script {@code run} names, and the files by which the JVMs meet. */
public final class Workspace {
  public static final Path CHECKOUT = named("INTEROP_CHECKOUT");
  public static final Path ROOT = named("INTEROP_WORK");
  public static final Path LOGS = ROOT.resolve("logs");

  /** The local provider's cloud. */
  public static final Path CLOUD = ROOT.resolve("cloud");

  /** A Shoot that the landscape can run. */
  public static final Path SHOOT = ROOT.resolve("shoot.yaml");

  private static final Path PROGRAMS = named("INTEROP_PROGRAMS");
  private static final Path MODULE = named("INTEROP_MODULE");

  private Workspace() {}

  /** One of the commands that {@code go.mod} names. */
  public static String program(String name) {
    return PROGRAMS.resolve(name).toString();
  }

  /** The command that runs a main class of one of Trowel's modules. */
  public static List<String> java(String module, String mainClass) {
    Path target = CHECKOUT.resolve(module).resolve("target");
    String classPath = target.resolve("classes") + ":" + read(target.resolve("launch.classpath"));
    return List.of("java", "-XX:-UsePerfData", "-cp", classPath.strip(), mainClass);
  }

  /** The {@code trowel} command with these arguments. */
  public static List<String> trowel(List<String> arguments) {
    List<String> command = new ArrayList<>(java("cli", "dev.trowel.cli.Trowel"));
    command.add(1, "@" + CHECKOUT.resolve("scripts/jvm.options"));
    command.addAll(arguments);
    return command;
  }

  public static String gardenerVersion() {
    String directory = MODULE.getFileName().toString();
    return directory.substring(directory.indexOf('@') + 1);
  }

  /** Gardener's files with the CRDs of an API group. */
  public static List<Path> crdsOf(String group) {
    try (Stream<Path> files = Files.list(MODULE.resolve("example/seed-crds"))) {
      return files.filter(file -> file.toString().contains("-" + group + "_")).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An administrator's kubeconfig for the garden, a seed, or a shoot by its technical ID. */
  public static Path kubeconfig(String cluster) {
    return ROOT.resolve(cluster + ".kubeconfig");
  }

  /** A file of this module's resources, with each {@code ${key}} replaced. */
  public static String template(String resource, Map<String, ?> values) {
    String text;
    try {
      text = Resources.toString(Resources.getResource(resource), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return Pattern.compile("\\$\\{(\\w+)}")
        .matcher(text)
        .replaceAll(
            key ->
                Matcher.quoteReplacement(
                    requireNonNull(values.get(key.group(1)), key.group()).toString()));
  }

  public static String read(Path file) {
    try {
      return new String(Files.readAllBytes(file), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Path write(Path file, String text) {
    return write(file, text.getBytes(UTF_8));
  }

  /** Writes a file so that a reader sees all of it or nothing. */
  public static Path write(Path file, byte[] content) {
    try {
      Path draft = Files.createTempFile(Files.createDirectories(file.getParent()), ".", null);
      return Files.move(Files.write(draft, content), file, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path named(String variable) {
    return Path.of(requireNonNull(System.getenv(variable), variable + " is not set"));
  }
}
