package dev.trowel.interop.landscape;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.xbill.DNS.Message;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.SimpleResolver;
import org.xbill.DNS.Type;
import org.xbill.DNS.ZoneTransferException;
import org.xbill.DNS.ZoneTransferIn;

/** A real Knot DNS server with the zone {@code interop.test}, which the DNS example writes. */
public final class NameServer {
  private static final Name ZONE = Name.fromConstantString("interop.test.");

  private NameServer() {}

  /** Returns the key that signs updates. */
  static String start() {
    Path directory = Workspace.ROOT.resolve("knot");
    String key = Base64.getEncoder().encodeToString(UUID.randomUUID().toString().getBytes(UTF_8));
    Workspace.write(
        directory.resolve("interop.test.zone"),
        "@ 1 SOA ns admin 1 60 60 60 1\n@ 1 NS ns\nns 1 A 127.0.0.1\n");
    Path config =
        Workspace.write(
            directory.resolve("knot.conf"),
            Workspace.template("knot.conf", Map.of("directory", directory, "key", key)));
    new Daemon("knot").supervise(List.of("knotd", "-c", config.toString()), Map.of());
    return key;
  }

  /** The zone's addresses, by name. */
  public static Map<String, String> addresses() {
    try {
      ZoneTransferIn transfer = ZoneTransferIn.newAXFR(ZONE, address(), null);
      transfer.run();
      return transfer.getAXFR().stream()
          .filter(record -> record.getType() == Type.A)
          .collect(toMap(record -> record.getName().toString(true), Record::rdataToString));
    } catch (IOException | ZoneTransferException e) {
      throw new IllegalStateException("the zone could not be read", e);
    }
  }

  static boolean holds(Name name) {
    return name.subdomain(ZONE);
  }

  static Message ask(Message query) throws IOException {
    return new SimpleResolver(address()).send(query);
  }

  private static InetSocketAddress address() {
    return new InetSocketAddress(InetAddress.getLoopbackAddress(), 53);
  }
}
