package dev.trowel.core.internal.ownership;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.internal.client.Access;
import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.internal.client.Source;
import dev.trowel.core.internal.runtime.Cache;
import dev.trowel.core.internal.runtime.Cancellation;
import dev.trowel.core.internal.runtime.Manager;
import dev.trowel.core.internal.runtime.Tasks;
import dev.trowel.core.resource.ApiObject;
import dev.trowel.core.resource.ObjectKey;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** The owner check: one {@link Watchdog} for each namespace that has an owner record. */
public final class Owners {
  private static final ResourceKind<OwnerRecord> RECORDS = ResourceKind.of(OwnerRecord.class);

  /** Ends the watch over one pass. */
  public interface Permit extends AutoCloseable {
    /** For a pass that nobody watches. */
    Permit UNWATCHED = () -> {};

    @Override
    void close();
  }

  private final Function<ObjectKey, Optional<OwnerRecord.Claim>> claims;
  private final OwnerCheckSettings settings;
  private final Tasks tasks;
  private final Map<String, Watchdog> watchdogs = new ConcurrentHashMap<>();

  Owners(
      Function<ObjectKey, Optional<OwnerRecord.Claim>> claims,
      OwnerCheckSettings settings,
      Tasks tasks) {
    this.claims = claims;
    this.settings = settings;
    this.tasks = tasks;
  }

  /** The instance that a manager's controllers with these settings share. */
  public static Owners of(Manager manager, OwnerCheckSettings settings) {
    return manager.shared(
        settings,
        () -> {
          manager.require(Access.to(RECORDS, "get"));
          Cache<OwnerRecord> cache =
              manager.shared(OwnerRecord.class, () -> manager.optionalCache(Source.all(RECORDS)));
          // Without the CRD or the permission to watch it, each pass pays for one request.
          return new Owners(
              key -> cache.get(key).flatMap(OwnerRecord::claim), settings, manager.tasks());
        });
  }

  /**
   * Checks that this seed owns the shoot, and goes on checking until the permit is closed.
   *
   * @param shoot the Shoot's key in the garden
   * @throws ExtensionException if another seed is the owner, or the owner cannot be found out
   */
  public Permit permit(String namespace, ObjectKey shoot, Cancellation pass) throws Exception {
    Watchdog known = watchdogs.get(namespace);
    if (known == null) {
      Optional<OwnerRecord.Claim> claim = claims.apply(new ObjectKey(namespace, recordName(shoot)));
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

  /** Whether this is the record that the check relies on, which so cannot wait for the check. */
  public static boolean isOwnerRecord(ApiObject object, ObjectKey shoot) {
    return object.getKind().equals(RECORDS.kind()) && object.name().equals(recordName(shoot));
  }

  private static String recordName(ObjectKey shoot) {
    return shoot.name() + "-owner";
  }
}
