package dev.trowel.testkit.internal.server;

import com.google.common.hash.Hashing;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The two places that the API server's programs can come from. */
public final class Downloads {
  private static final String ENVTEST =
      "https://github.com/kubernetes-sigs/controller-tools/releases/download/envtest-v1.34.1/envtest-v1.34.1-%s.tar.gz";

  /** From the release index of controller-tools, {@code envtest-releases.yaml}. */
  private static final Map<String, String> ENVTEST_SHA512 =
      Map.of(
          "linux-amd64",
              "c5e7c237ae18a8c65d0df1214b864ecd19aa9ff4f1383dbd477c202546d778c0f74efe15750ec38f57d8de26ba17cd62f404446cdd3c975399a5d4589de35cdd",
          "linux-arm64",
              "bf13d2456183e66d084e28e1c9eed6a408fb77a06d8d1fd0461a7d9bc0c90b63d29ea67870b28f80d1f992acb026007d6f43987753c859c81d6a78bc1ca2c903",
          "darwin-amd64",
              "d9e0464dc1708c36ab41147b5e364c8b8e201eafc14c299dcbe58ebeaa82c651b8e834647167a951ded8c6d08c616aadbae1673a54743f9c8fa15a278c78c0c0",
          "darwin-arm64",
              "43d7c10b74100d20044df7c73be03e26f8243a9cb7c1d3035e581ee7bb0c7ffcaf759b9e182186b5bb2f47d1608835414ca443181a02d9ecb6c9cf04b43e3809");

  private static final Duration LIMIT = Duration.ofMinutes(10);

  private Downloads() {}

  /** Returns the sources that this machine can try, in order. */
  public static List<Binaries.Download> available(Map<String, String> environment) {
    if ("false".equals(environment.get("TROWEL_DOWNLOAD"))) {
      return List.of();
    }
    List<Binaries.Download> downloads = new ArrayList<>();
    Binaries.find(Binaries.directories(environment, "PATH"), "micromamba")
        .ifPresent(
            micromamba ->
                downloads.add(
                    scratch -> {
                      Path prefix = scratch.resolve("env");
                      run(
                          scratch,
                          micromamba.toString(),
                          "create",
                          "--yes",
                          "--quiet",
                          "--prefix",
                          prefix.toString(),
                          "--override-channels",
                          "--channel",
                          "conda-forge",
                          "kubernetes-server=1.34.3",
                          "kubernetes-client=1.34.3",
                          "etcd");
                      return prefix.resolve("bin");
                    }));
    String platform =
        System.getProperty("os.name").toLowerCase(Locale.ROOT).replace("mac os x", "darwin")
            + "-"
            + System.getProperty("os.arch").replace("x86_64", "amd64").replace("aarch64", "arm64");
    downloads.add(
        scratch -> {
          String checksum = ENVTEST_SHA512.get(platform);
          if (checksum == null) {
            throw new IOException("there is no envtest release for " + platform);
          }
          return envtest(URI.create(ENVTEST.formatted(platform)), checksum).into(scratch);
        });
    return downloads;
  }

  static Binaries.Download envtest(URI archive, String sha512) {
    return scratch -> {
      Path file = scratch.resolve("envtest.tar.gz");
      URLConnection connection = archive.toURL().openConnection();
      connection.setConnectTimeout(15_000);
      connection.setReadTimeout(60_000);
      try (InputStream body = connection.getInputStream()) {
        Files.copy(body, file);
      }
      if (!MoreFiles.asByteSource(file).hash(Hashing.sha512()).toString().equals(sha512)) {
        throw new IOException(archive + " does not have the expected SHA-512");
      }
      run(scratch, "tar", "-xzf", file.toString());
      return scratch.resolve("controller-tools/envtest");
    };
  }

  private static void run(Path directory, String... command)
      throws IOException, InterruptedException {
    Path log = directory.resolve("command.log");
    Process process =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      if (!process.waitFor(LIMIT.toSeconds(), TimeUnit.SECONDS) || process.exitValue() != 0) {
        throw new IOException(
            command[0]
                + " failed: "
                + Files.readString(log).strip().lines().reduce("", (earlier, last) -> last));
      }
    } finally {
      process.destroyForcibly();
    }
  }
}
