package dev.trowel.runner;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import com.google.common.io.Resources;
import java.io.IOException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Set;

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

  private ClassArchive() {}

  /** Takes the file to write. It appears whole or not at all. */
  public static void main(String[] args) throws IOException, InterruptedException {
    checkArgument(args.length == 1, "usage: ClassArchive FILE");
    Path archive = Path.of(args[0]).toAbsolutePath();
    Path list = Files.createTempFile(archive.getParent(), "classes", ".list");
    Path unfinished = list.resolveSibling(list.getFileName() + ".jsa");
    try {
      Files.write(list, entries());
      dump(list, unfinished);
      Files.move(unfinished, archive, ATOMIC_MOVE);
    } finally {
      Files.delete(list);
      Files.deleteIfExists(unfinished);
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
