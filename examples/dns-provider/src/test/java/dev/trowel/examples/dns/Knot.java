package dev.trowel.examples.dns;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.Section;
import org.xbill.DNS.SimpleResolver;
import org.xbill.DNS.Type;

/** A real Knot DNS server on loopback, with the zone {@code example.test} and one key. */
final class Knot implements AutoCloseable {
  static final Optional<Path> PROGRAM =
      Stream.of((System.getenv("PATH") + ":/usr/sbin").split(":", -1))
          .map(directory -> Path.of(directory, "knotd"))
          .filter(Files::isExecutable)
          .findFirst();

  private final String key =
      Base64.getEncoder().encodeToString(UUID.randomUUID().toString().getBytes(UTF_8));
  private final int port;
  private final Process process;

  Knot(Path directory) throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = socket.getLocalPort();
    }
    Files.writeString(
        directory.resolve("example.test.zone"),
        "@ 60 SOA ns admin 1 60 60 60 60\n@ 60 NS ns\nns 60 A 127.0.0.1\nmail 60 MX 10 ns\n");
    Path config =
        Files.writeString(
            directory.resolve("knot.conf"),
            """
            server:
              rundir: "%1$s"
              listen: 127.0.0.1@%2$d
            database:
              storage: "%1$s"
            key:
              - id: trowel
                algorithm: hmac-sha256
                secret: %3$s
            acl:
              - id: updates
                key: trowel
                action: update
            zone:
              - domain: example.test
                storage: "%1$s"
                acl: updates
            """
                .formatted(directory, port, key));
    process =
        new ProcessBuilder(PROGRAM.orElseThrow().toString(), "-c", config.toString())
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("log").toFile())
            .start();
    await().ignoreExceptions().until(() -> !query("ns.example.test", "A").isEmpty());
  }

  Map<String, String> credentials() {
    return Map.of(
        "Server",
        "127.0.0.1:" + port,
        "Zone",
        "example.test",
        "TSIGKeyName",
        "trowel",
        "TSIGSecret",
        key);
  }

  /** Each record as its time to live and its value. */
  List<String> query(String name, String type) throws IOException {
    SimpleResolver resolver =
        new SimpleResolver(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    resolver.setTCP(true);
    return resolver
        .send(
            Message.newQuery(
                Record.newRecord(Name.fromString(name, Name.root), Type.value(type), DClass.IN)))
        .getSection(Section.ANSWER)
        .stream()
        .map(found -> found.getTTL() + " " + found.rdataToString())
        .sorted()
        .toList();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}
