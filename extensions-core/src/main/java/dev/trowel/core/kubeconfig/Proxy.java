package dev.trowel.core.kubeconfig;

import static com.google.common.base.Strings.isNullOrEmpty;

import com.google.common.base.Splitter;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import dev.trowel.core.network.Cidr;
import io.fabric8.kubernetes.api.model.Cluster;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/**
 * The proxy before a server, chosen by Go's rules. fabric8's differ: it would exempt {@code
 * notexample.com} for {@code example.com}, and fails on {@code *}.
 *
 * @param source the field or variable that names it
 * @param url always with a port
 */
record Proxy(String source, String url) {

  static Optional<Proxy> of(Entry<Cluster> cluster, URI server, Map<String, String> environment) {
    String stated = cluster.value().getProxyUrl();
    if (!isNullOrEmpty(stated)) {
      return Optional.of(parse(cluster, "proxy-url", stated));
    }
    String name = server.getScheme().equals("https") ? "HTTPS_PROXY" : "HTTP_PROXY";
    String value = variable(environment, name);
    boolean direct =
        value.isEmpty()
            || isLoopback(server)
            || Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .splitToStream(variable(environment, "NO_PROXY").toLowerCase(Locale.ROOT))
                .anyMatch(pattern -> exempts(pattern, server));
    return direct
        ? Optional.empty()
        : Optional.of(parse(cluster, name, value.contains("://") ? value : "http://" + value));
  }

  /** The URL, if the text is one with a scheme and a host. */
  static Optional<URI> url(String text) {
    try {
      return Optional.of(new URI(text))
          .filter(
              url -> url.getScheme() != null && url.getHost() != null && url.getPort() <= 0xffff);
    } catch (URISyntaxException e) {
      return Optional.empty(); // Its message quotes the text, which may hold a password.
    }
  }

  static boolean isLoopback(URI server) {
    return host(server).equals("localhost")
        || address(host(server)).filter(InetAddress::isLoopbackAddress).isPresent();
  }

  private static Proxy parse(Entry<Cluster> cluster, String source, String text) {
    URI url =
        url(text)
            .filter(parsed -> parsed.getScheme().matches("http|socks5"))
            .orElseThrow(() -> cluster.refusal(source, "it must be an http:// or socks5:// URL"));
    String usualPort = url.getScheme().equals("http") ? ":80" : ":1080";
    return new Proxy(
        source,
        url.getScheme() + "://" + url.getRawAuthority() + (url.getPort() < 0 ? usualPort : ""));
  }

  private static String variable(Map<String, String> environment, String name) {
    String value = environment.getOrDefault(name, "");
    return value.isEmpty() ? environment.getOrDefault(name.toLowerCase(Locale.ROOT), "") : value;
  }

  private static boolean exempts(String pattern, URI server) {
    String host = host(server);
    if (pattern.contains("/")) {
      return address(host).filter(address -> isInRange(address, pattern)).isPresent();
    }
    HostAndPort exempt;
    try {
      exempt = HostAndPort.fromString(pattern);
    } catch (IllegalArgumentException malformed) {
      return false;
    }
    int port =
        server.getPort() >= 0 ? server.getPort() : server.getScheme().equals("https") ? 443 : 80;
    String name = exempt.getHost().replaceFirst("^\\*\\.", ".");
    boolean named =
        address(host).isPresent()
            ? address(host).equals(address(name))
            : host.equals(name) || host.endsWith(name.startsWith(".") ? name : "." + name);
    return pattern.equals("*") || (named && exempt.getPortOrDefault(port) == port);
  }

  private static boolean isInRange(InetAddress address, String range) {
    try {
      String alone = InetAddresses.toAddrString(address) + "/" + 8 * address.getAddress().length;
      return Cidr.containing(range).contains(Cidr.parse(alone));
    } catch (IllegalArgumentException malformed) {
      return false;
    }
  }

  private static String host(URI server) {
    return HostAndPort.fromString(server.getHost()).getHost().toLowerCase(Locale.ROOT);
  }

  private static Optional<InetAddress> address(String text) {
    return InetAddresses.isInetAddress(text)
        ? Optional.of(InetAddresses.forString(text))
        : Optional.empty();
  }

  @Override
  public String toString() {
    return source;
  }
}
