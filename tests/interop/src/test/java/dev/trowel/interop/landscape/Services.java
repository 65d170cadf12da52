package dev.trowel.interop.landscape;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Shorts;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.internal.Yaml;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Stands in for a seed's kube-proxy, its load balancers and istio's gateway. A connection to a
 * Service reaches the process of one of its pods. One to the gateway reaches the API server of the
 * shoot that it names.
 */
final class Services {
  /** The server's name stands in the clear in the first TLS record. */
  private static final Pattern SHOOT_HOST =
      Pattern.compile("api\\.([a-z0-9-]+)\\.([a-z0-9-]+)\\.(in|ex)ternal\\.interop\\.test");

  private final Server seed;
  private final SeedNetwork network;
  private final SeedKubelet kubelet;
  private final Loop loop;
  private final Supplier<List<AnyObject>> services;
  private final Set<InetSocketAddress> listening = new HashSet<>();

  Services(Server seed, SeedNetwork network, SeedKubelet kubelet) {
    this.seed = seed;
    this.network = network;
    this.kubelet = kubelet;
    loop = new Loop("services of " + network.name());
    services = loop.watch(seed, Kind.SERVICE.all());
  }

  void start() throws IOException {
    Sockets.listen(new InetSocketAddress(network.loadBalancer(), 443), this::toShoot);
    loop.start(() -> loop.forEach(services.get(), this::expose));
  }

  Optional<String> addressOf(ObjectKey key) {
    return find(key).flatMap(Services::clusterIp);
  }

  /** A listener stays when its Service goes, and serves the next one that gets the address. */
  private void expose(AnyObject service) throws IOException {
    JsonNode json = service.json();
    if (json.at("/spec/type").asText().equals("LoadBalancer")
        && json.at("/status/loadBalancer").isEmpty()) {
      seed.patchStatus(
          service, Yaml.object("loadBalancer: {ingress: [{ip: " + network.loadBalancer() + "}]}"));
    }
    for (String ip : clusterIp(service).stream().toList()) {
      for (JsonNode port : json.at("/spec/ports")) {
        InetSocketAddress address = new InetSocketAddress(ip, port.path("port").asInt());
        if (listening.add(address)) {
          Sockets.listen(address, client -> route(client, ip, address.getPort()));
        }
      }
    }
  }

  private void route(Socket client, String ip, int port) throws Exception {
    for (AnyObject service : services.get()) {
      if (!clusterIp(service).equals(Optional.of(ip))) {
        continue;
      }
      if (service.namespace().startsWith("istio-ingress")) {
        toShoot(client);
      } else if (service.name().equals(Operators.ETCD_SERVICE)) {
        Operators.takeSnapshot(client, seed, service.namespace());
      } else {
        toPod(client, new byte[0], service, port);
      }
    }
  }

  private void toShoot(Socket client) throws IOException {
    DataInputStream input = new DataInputStream(client.getInputStream());
    byte[] header = new byte[5];
    input.readFully(header);
    byte[] hello = input.readNBytes(Short.toUnsignedInt(Shorts.fromBytes(header[3], header[4])));
    Matcher host = SHOOT_HOST.matcher(new String(hello, ISO_8859_1));
    if (host.find()) {
      String namespace = "shoot--" + host.group(2) + "--" + host.group(1);
      Optional<AnyObject> service = find(new ObjectKey(namespace, "kube-apiserver"));
      if (service.isPresent()) {
        toPod(client, Bytes.concat(header, hello), service.get(), 443);
      }
    }
  }

  private void toPod(Socket client, byte[] start, AnyObject service, int port) throws IOException {
    JsonNode spec = service.json().path("spec");
    for (JsonNode exposed : spec.path("ports")) {
      Optional<InetSocketAddress> target =
          exposed.path("port").asInt() == port
              ? kubelet.endpoint(
                  service.namespace(), spec.path("selector"), exposed.path("targetPort"))
              : Optional.empty();
      if (target.isPresent()) {
        Sockets.forward(client, start, target.get());
      }
    }
  }

  private Optional<AnyObject> find(ObjectKey key) {
    return services.get().stream().filter(service -> service.key().equals(key)).findFirst();
  }

  private static Optional<String> clusterIp(AnyObject service) {
    return service.field(String.class, "spec", "clusterIP").filter(InetAddresses::isInetAddress);
  }
}
