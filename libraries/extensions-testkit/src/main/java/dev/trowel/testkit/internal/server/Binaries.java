package dev.trowel.testkit.internal.server;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.trowel.core.internal.shared.error.Failure;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds {@code etcd} and {@code kube-apiserver}, and fetches them into a per-user cache if need be.
 */
public final class Binaries {
  private static final List<String> NEEDED = List.of("etcd", "kube-apiserver");

  /** Puts the programs somewhere under a scratch directory, and says where. */
  interface Download {
    Path into(Path scratch) throws IOException, InterruptedException;
  }

  private Binaries() {}

  /**
   * The directories to look for a program in, in order. Together they have both.
   *
   * @throws IOException saying what was tried
   */
  public static synchronized List<Path> locate(
      Map<String, String> environment, List<Download> downloads) throws IOException {
    List<Path> directories = new ArrayList<>(directories(environment, "KUBEBUILDER_ASSETS"));
    directories.addAll(directories(environment, "PATH"));
    Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
    Path cache =
        directories(environment, "XDG_CACHE_HOME").stream()
            .findFirst()
            .orElse(home.resolve(".cache"))
            .resolve("trowel/kubernetes-1.34");
    directories.add(cache);
    if (!haveAll(directories)) {
      Files.createDirectories(cache);
      try (FileChannel file =
              FileChannel.open(
                  cache.resolve(".lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
          FileLock lock = file.lock()) {
        if (!haveAll(directories)) { // Another process may have been faster.
          fill(cache, downloads);
        }
      }
    }
    return directories;
  }

  public static Optional<Path> find(List<Path> directories, String program) {
    return directories.stream()
        .map(directory -> directory.resolve(program))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  static List<Path> directories(Map<String, String> environment, String variable) {
    return Splitter.on(File.pathSeparator)
        .omitEmptyStrings()
        .splitToStream(environment.getOrDefault(variable, ""))
        .map(name -> Path.of(name).toAbsolutePath())
        .toList();
  }

  private static boolean haveAll(List<Path> directories) {
    return NEEDED.stream().allMatch(program -> find(directories, program).isPresent());
  }

  private static void fill(Path cache, List<Download> downloads) throws IOException {
    List<String> failures = new ArrayList<>();
    for (Download download : downloads) {
      Path scratch = Files.createTempDirectory(cache, ".download");
      try {
        Path fetched = download.into(scratch);
        // Each appears whole or not at all, and the last one marks the cache as complete.
        for (String program : List.of("kubectl", "etcd", "kube-apiserver")) {
          Files.move(
              fetched.resolve(program), cache.resolve(program), StandardCopyOption.ATOMIC_MOVE);
        }
        return;
      } catch (IOException e) {
        failures.add(Failure.messageOf(e));
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new IOException("the download was interrupted", e);
      } finally {
        MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    }
    throw new IOException(
        "etcd and kube-apiserver are not in $KUBEBUILDER_ASSETS, on PATH or in %s, and %s"
            .formatted(
                cache,
                failures.isEmpty()
                    ? "downloads are switched off"
                    : "could not be downloaded (" + String.join("; ", failures) + ")"));
  }
}
