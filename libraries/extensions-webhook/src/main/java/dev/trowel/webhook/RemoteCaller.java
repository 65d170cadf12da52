package dev.trowel.webhook;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import com.google.common.net.InetAddresses;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.shared.client.ClientPool;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Cluster;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.shoot.ShootClients;
import dev.trowel.webhook.internal.Caller;
import io.fabric8.kubernetes.api.model.Pod;
import java.net.InetAddress;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The API server behind one request, of which only the address is known. */
final class RemoteCaller implements Caller {
  private static final Source<AnyObject> API_SERVERS =
      Source.all(Pod.class).untyped().labelled("app=kubernetes,role=apiserver");

  /** In these phases a Pod still shows an address that another may have by now. */
  private static final Set<String> ENDED = Set.of("Succeeded", "Failed");

  private final ApiClient client;
  private final Cache<Cluster> clusters;
  private final ClientPool pool;
  private final InetAddress address;
  private final Supplier<String> shootNamespace = Suppliers.memoize(this::findShoot);
  private ClientPool.@Nullable Loan loan;
  private boolean closed;

  /** Gives each request its caller, which looks objects up with the given client. */
  static Function<InetAddress, Caller> byAddress(Setup replica, ApiClient client) {
    Cache<Cluster> clusters = replica.cache(Cluster.ALL, Cache.Option.ON_DEMAND);
    ClientPool pool = replica.clients();
    return address -> new RemoteCaller(client, clusters, pool, address);
  }

  private RemoteCaller(
      ApiClient client, Cache<Cluster> clusters, ClientPool pool, InetAddress address) {
    this.client = client;
    this.clusters = clusters;
    this.pool = pool;
    this.address = address;
  }

  @Override
  public ApiClient client() {
    return client;
  }

  @Override
  public Optional<Cluster> cluster(String namespace) {
    if (namespace.isEmpty()) {
      return Optional.empty();
    }
    ObjectKey key = new ObjectKey("", namespace);
    // A new shoot's first objects can be here before the watch has brought its Cluster.
    return clusters.get(key).or(() -> client.get(Cluster.class, key));
  }

  @Override
  public String shootNamespace() {
    return shootNamespace.get();
  }

  @Override
  public synchronized ApiClient shootClient() {
    checkState(!closed, "the request has been answered");
    if (loan == null) {
      loan = ShootClients.using(client).borrow(pool, shootNamespace());
    }
    return loan.client();
  }

  @Override
  public synchronized void close() {
    closed = true;
    if (loan != null) {
      loan.close();
    }
  }

  /** The server can select by a Pod's first address only, so the second takes the whole list. */
  private String findShoot() {
    String text = InetAddresses.toAddrString(address);
    return find(API_SERVERS.where("status.podIP", text))
        .or(() -> find(API_SERVERS))
        .orElseThrow(
            () ->
                new ExtensionException(
                    "could not find shoot namespace for webhook request from remote address "
                        + text));
  }

  private Optional<String> find(Source<AnyObject> pods) {
    return client.list(pods).filter(this::isCalling).findFirst().map(AnyObject::namespace);
  }

  private boolean isCalling(AnyObject pod) {
    JsonNode status = pod.field(JsonNode.class, "status").orElseGet(Json::object);
    return !ENDED.contains(status.path("phase").asText())
        && Stream.concat(
                Stream.of(status.path("podIP")), status.path("podIPs").findValues("ip").stream())
            .map(JsonNode::asText)
            .filter(InetAddresses::isInetAddress)
            .map(InetAddresses::forString)
            .anyMatch(address::equals);
  }
}
