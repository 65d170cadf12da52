package dev.trowel.examples.local;

import static com.google.common.base.Preconditions.checkArgument;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The object store of one account of a {@link DirectoryCloud}. */
record Buckets(Path directory) {
  /** Any name of a Kubernetes object passes, and none that could lead out of a directory. */
  static boolean isName(String text) {
    return text.matches("[a-z0-9][a-z0-9.-]{0,252}");
  }

  void create(String bucket) throws IOException {
    Files.createDirectories(child(directory, bucket));
  }

  void delete(String bucket) throws IOException {
    DirectoryCloud.deleteIfPresent(child(directory, bucket));
  }

  void createEntry(String bucket, String entry) throws IOException {
    if (!Files.isDirectory(child(directory, bucket))) {
      throw new IOException("NoSuchBucket: " + bucket);
    }
    Files.createDirectories(child(child(directory, bucket), entry));
  }

  void deleteEntry(String bucket, String entry) throws IOException {
    DirectoryCloud.deleteIfPresent(child(child(directory, bucket), entry));
  }

  private static Path child(Path parent, String name) {
    checkArgument(
        isName(name), "InvalidName: \"%s\" is not the name of a bucket or an entry", name);
    return parent.resolve(name);
  }
}
