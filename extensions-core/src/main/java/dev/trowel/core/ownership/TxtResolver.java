package dev.trowel.core.ownership;

import com.google.common.net.HostAndPort;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;

/** Looks up the DNS TXT records of a name. Implementations are thread-safe and keep no cache. */
@FunctionalInterface
public interface TxtResolver {
  /**
   * The records in the order of the answer, each with its strings joined.
   *
   * @throws IOException if the name is unknown or no answer came
   */
  List<String> lookUp(String domain) throws IOException;

  /** Asks the name servers that the operating system is configured with. */
  static TxtResolver system() {
    return new DnsTxtResolver("dns:");
  }

  /** Asks one name server. */
  static TxtResolver using(InetSocketAddress server) {
    return new DnsTxtResolver(
        "dns://" + HostAndPort.fromParts(server.getHostString(), server.getPort()));
  }
}
