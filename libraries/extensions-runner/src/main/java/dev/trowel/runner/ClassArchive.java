package dev.trowel.runner;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Makes the JVM's class-data archive for the class path that it is started with, which must hold
 * only jars. With {@code -XX:SharedArchiveFile}, a program on that JVM and class path starts in
 * about half the time; any other JVM ignores the file. Nothing of the program is run for it.
 *
 * <p>It archives the classes in each {@code META-INF/trowel/classes.list} on the class path. Write
 * one for a program of your own with {@code -Xshare:off -XX:DumpLoadedClassList=FILE}.
 */
public final class ClassArchive {
  private static final String LISTS = "META-INF/trowel/classes.list";

  /** The name of a temporary file, which holds the id of the process that writes it. */
  private static final Pattern TEMPORARY =
      Pattern.compile(".+\\.pid(\\d{1,10})\\.(list|unfinished)");

  private ClassArchive() {}

  /**
   * Writes the archive to the file that the only argument names. The file appears whole or not at
   * all.
   */
  public static void main(String[] args) throws IOException, InterruptedException {
    checkArgument(args.length == 1, "usage: ClassArchive FILE");
    Path archive = Path.of(args[0]).toAbsolutePath();
    String prefix = archive.getFileName() + ".pid" + ProcessHandle.current().pid();
    Path list = archive.resolveSibling(prefix + ".list");
    Path unfinished = archive.resolveSibling(prefix + ".unfinished");
    removeLeftovers(requireNonNull(archive.getParent()));
    Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(list, unfinished)));

    Files.write(list, entries());
    dump(list, unfinished);
    try (FileChannel written = FileChannel.open(unfinished)) {
      written.force(true);
    }
    Files.move(unfinished, archive, ATOMIC_MOVE);
  }

  /** Removes the temporary files of runs that were killed. */
  private static void removeLeftovers(Path directory) throws IOException {
    for (Path file : MoreFiles.listFiles(directory)) {
      Matcher name = TEMPORARY.matcher(file.getFileName().toString());
      if (name.matches() && ProcessHandle.of(Long.parseLong(name.group(1))).isEmpty()) {
        Files.deleteIfExists(file);
      }
    }
  }

  /** Runs at each exit, also after a signal, when the JVM that dumps may still be at work. */
  private static void cleanUp(Path list, Path unfinished) {
    for (ProcessHandle dump : ProcessHandle.current().children().toList()) {
      dump.destroyForcibly();
      dump.onExit().join();
    }
    try {
      Files.deleteIfExists(list);
      Files.deleteIfExists(unfinished);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Without the numbers that later JVMs add, which would clash between lists. */
  private static Set<String> entries() throws IOException {
    Set<String> entries = new LinkedHashSet<>();
    for (URL list : Collections.list(ClassLoader.getSystemResources(LISTS))) {
      Resources.readLines(list, UTF_8).stream()
          .filter(line -> !line.contains(" source: "))
          .forEach(line -> entries.add(line.replaceFirst(" id: .*", "")));
    }
    return entries;
  }

  private static void dump(Path list, Path archive) throws IOException, InterruptedException {
    Process dump =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xshare:dump",
                "-XX:+UseSerialGC",
                "-XX:SharedClassListFile=" + list,
                "-XX:SharedArchiveFile=" + archive,
                "-cp",
                System.getProperty("java.class.path"))
            .redirectErrorStream(true)
            .start();
    // It warns of each listed class that this program lacks.
    String output = new String(dump.getInputStream().readAllBytes(), UTF_8);
    if (dump.waitFor() != 0) {
      throw new IOException("the JVM could not make an archive:\n" + output);
    }
  }
}
