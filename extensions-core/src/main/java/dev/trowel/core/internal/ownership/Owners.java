package dev.trowel.core.internal.ownership;

import dev.trowel.core.client.Access;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.model.ExtensionResource;
import dev.trowel.core.reconcile.Cache;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.reconcile.Setup;
import dev.trowel.core.reconcile.Tasks;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.core.resource.ResourceKind;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The owner check: one {@link Watchdog} for each namespace that has an owner record. */
public final class Owners {
  private static final ResourceKind<AnyObject> RECORDS =
      ResourceKind.untyped(
          ExtensionResource.GROUP, ExtensionResource.VERSION, "DNSRecord", "dnsrecords", true);

  /** The domain that names a shoot's owner, and what it says if that is this seed. */
  record Claim(String domain, String id) {
    static Optional<Claim> in(ApiObject record) {
      String domain = record.field(String.class, "spec", "name").orElse("");
      String id = record.field(String.class, "spec", "values", "0").orElse("");
      return domain.isEmpty() && id.isEmpty()
          ? Optional.empty()
          : Optional.of(new Claim(domain, id));
    }
  }

  /** Closing a permit ends the owner checks for one reconcile. */
  public interface Permit extends AutoCloseable {
    /** For a reconcile that nobody watches. */
    Permit UNWATCHED = () -> {};

    @Override
    void close();
  }

  private final Function<ObjectKey, Optional<Claim>> claims;
  private final OwnerCheckSettings settings;
  private final Tasks tasks;
  private final Map<String, Watchdog> watchdogs = new ConcurrentHashMap<>();

  Owners(Function<ObjectKey, Optional<Claim>> claims, OwnerCheckSettings settings, Tasks tasks) {
    this.claims = claims;
    this.settings = settings;
    this.tasks = tasks;
  }

  /** Gives the controllers of one setup the same instance for equal settings. */
  public static Function<OwnerCheckSettings, Owners> sharedIn(Setup setup) {
    Map<OwnerCheckSettings, Owners> made = new HashMap<>();
    return wanted ->
        made.computeIfAbsent(
            wanted,
            settings -> {
              setup.require(Access.to(RECORDS, "get"));
              // Without the permission to watch them, each reconcile pays for one request.
              Cache<AnyObject> records = setup.cache(Source.all(RECORDS), Cache.Option.OPTIONAL);
              return new Owners(
                  key -> records.get(key).flatMap(Claim::in), settings, setup.tasks());
            });
  }

  /**
   * Checks that this seed owns the shoot, and goes on checking until the permit is closed.
   *
   * @param shoot the Shoot's key in the garden
   * @throws ExtensionException if another seed is the owner, or the owner cannot be found out
   */
  public Permit permit(String namespace, ObjectKey shoot, Pass pass) throws Exception {
    Watchdog known = watchdogs.get(namespace);
    if (known == null) {
      Optional<Claim> claim = claims.apply(new ObjectKey(namespace, recordName(shoot)));
      if (claim.isEmpty()) {
        return Permit.UNWATCHED;
      }
      known =
          watchdogs.computeIfAbsent(
              namespace,
              key ->
                  new Watchdog(
                      claim.get(), shoot, settings, tasks, idle -> watchdogs.remove(key, idle)));
    }
    Watchdog watchdog = known;
    watchdog.enter(pass);
    return () -> watchdog.leave(pass);
  }

  /**
   * Whether this is the record that the check relies on, and which therefore cannot wait for the
   * check.
   */
  public static boolean isOwnerRecord(ApiObject object, ObjectKey shoot) {
    return object.getKind().equals(RECORDS.kind()) && object.name().equals(recordName(shoot));
  }

  private static String recordName(ObjectKey shoot) {
    return shoot.name() + "-owner";
  }
}
