package dev.trowel.helm;

import static java.util.Objects.requireNonNull;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Stream;

/** Reads a folder of the class path, in a directory or in a jar. */
final class ClassPathFolder {
  private ClassPathFolder() {}

  /**
   * The files below the folder that holds {@code anchor}, by their paths from there. A file is
   * looked up, and not the folder, since a jar need not have entries for its folders.
   */
  static SortedMap<String, byte[]> around(
      ClassLoader loader, String anchor, Predicate<String> wanted) throws IOException {
    URL url = loader.getResource(anchor);
    if (url == null) {
      throw new FileNotFoundException(anchor + " is not on the class path");
    }
    if (url.getProtocol().equals("file")) {
      try {
        return inDirectory(requireNonNull(Path.of(url.toURI()).getParent()), wanted);
      } catch (URISyntaxException e) {
        throw new IOException(e);
      }
    }
    if (url.openConnection() instanceof JarURLConnection connection) {
      return inJar(connection, wanted);
    }
    throw new IOException(url + " is neither in a directory nor in a jar");
  }

  /** Writes such files below a directory. */
  static void write(Map<String, byte[]> files, Path directory) throws IOException {
    for (Map.Entry<String, byte[]> file : files.entrySet()) {
      Path target = directory.resolve(file.getKey());
      Files.createDirectories(target.getParent());
      Files.write(target, file.getValue());
    }
  }

  private static SortedMap<String, byte[]> inDirectory(Path folder, Predicate<String> wanted)
      throws IOException {
    SortedMap<String, byte[]> files = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        String name = folder.relativize(file).toString().replace('\\', '/');
        if (wanted.test(name)) {
          files.put(name, Files.readAllBytes(file));
        }
      }
    }
    return files;
  }

  private static SortedMap<String, byte[]> inJar(
      JarURLConnection connection, Predicate<String> wanted) throws IOException {
    String folder = connection.getEntryName().replaceFirst("[^/]+$", "");
    SortedMap<String, byte[]> files = new TreeMap<>();
    connection.setUseCaches(false); // A cached jar is shared, and must not be closed.
    try (JarFile jar = connection.getJarFile()) {
      for (JarEntry entry : Collections.list(jar.entries())) {
        if (entry.isDirectory() || !entry.getName().startsWith(folder)) {
          continue;
        }
        String name = entry.getName().substring(folder.length());
        if (wanted.test(name)) {
          try (InputStream content = jar.getInputStream(entry)) {
            files.put(name, content.readAllBytes());
          }
        }
      }
    }
    return files;
  }
}
