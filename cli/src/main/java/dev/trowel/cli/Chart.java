package dev.trowel.cli;

import static com.google.common.base.Preconditions.checkArgument;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.internal.shared.manifest.Yaml;
import dev.trowel.core.internal.shared.name.Names;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;

/**
 * The directory of an extension's Helm chart. What is wrong with it is an {@link
 * IllegalArgumentException}.
 */
record Chart(Path directory) {
  /** A ControllerDeployment holds the archive as base64, and may have 1.5 MiB. */
  private static final int MAX_ARCHIVE_BYTES = 1_000_000;

  static ObjectNode yaml(Path file) {
    return Yaml.settings(
        file,
        (path, scalar) -> path.get(0).equals("serves") && path.get(path.size() - 1).equals("type"));
  }

  String name() {
    Path file = directory.resolve("Chart.yaml");
    String name = yaml(file).path("name").asText();
    checkArgument(
        name.matches(Names.LABEL), "%s: name: must be lower-case letters, digits and -", file);
    return name;
  }

  ObjectNode values() {
    return yaml(directory.resolve("values.yaml"));
  }

  /** As {@code helm package} makes it, but without hidden files, and equal for equal contents. */
  byte[] archive() throws IOException {
    String name = name();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (TarArchiveOutputStream tar = new TarArchiveOutputStream(new GZIPOutputStream(bytes));
        Stream<Path> files = Files.walk(directory, FileVisitOption.FOLLOW_LINKS)) {
      tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        String path =
            name + "/" + directory.relativize(file).toString().replace(File.separatorChar, '/');
        if (!path.contains("/.")) {
          requireSmall(Files.size(file) / 10 + bytes.size());
          TarArchiveEntry entry = new TarArchiveEntry(path);
          entry.setSize(Files.size(file));
          entry.setModTime(0);
          tar.putArchiveEntry(entry);
          Files.copy(file, tar);
          tar.closeArchiveEntry();
        }
      }
    }
    requireSmall(bytes.size());
    return bytes.toByteArray();
  }

  private void requireSmall(long packedBytes) {
    checkArgument(
        packedBytes <= MAX_ARCHIVE_BYTES,
        "%s: is above 1 MB when packed; push it to a registry and pass --oci",
        directory);
  }
}
