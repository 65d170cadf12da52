package dev.trowel.webhook;

import com.google.common.base.Stopwatch;
import dev.trowel.components.secrets.CertificateAuthority;
import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.webhook.ServerCertificates.Issued;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the certificates and the webhook configurations in step, for as long as this replica is the
 * leader.
 *
 * <p>A new CA is first published, and signs one interval later, when the API servers have learnt of
 * it. The old certificate is deleted after two more, when each replica has loaded the new one, and
 * only then can its CA leave the bundle. A new leader starts each wait anew.
 *
 * <p>A CA whose Secret has been deleted is replaced by the same steps. It stays in the published
 * bundle meanwhile, since the replicas still serve its certificate.
 */
final class Publisher {
  /** Shoots that cannot be updated hold a switch back until the old CA has this long to live. */
  private static final Duration LAST_CALL = Duration.ofDays(1);

  /** For how long a certificate has been in its place. A recreated Secret has the same name. */
  private static final class Standing {
    private final Stopwatch since = Stopwatch.createUnstarted();
    private @Nullable X509Certificate value;

    void note(X509Certificate present) {
      if (!present.equals(value)) {
        value = present;
        since.reset().start();
      }
    }

    boolean hasBeen(X509Certificate expected, Duration time) {
      return expected.equals(value) && since.elapsed().compareTo(time) >= 0;
    }
  }

  private final WebhookSettings settings;
  private final Registration registration;
  private final ServerCertificates certificates;
  private final Optional<ShootWebhooks> shoots;
  private final Standing caInSeed = new Standing();
  private final Standing caInShoots = new Standing();
  private final Standing served = new Standing();
  private volatile boolean registered;

  /** The CAs that callers may trust; null until the first reconcile has looked. */
  private @Nullable Bundle published;

  Publisher(
      Registration registration, ServerCertificates certificates, Optional<ShootWebhooks> shoots) {
    this.settings = registration.settings();
    this.registration = registration;
    this.certificates = certificates;
    this.shoots = shoots;
  }

  /** Whether the seed's configurations have been written since this replica became the leader. */
  boolean hasRegistered() {
    return registered;
  }

  /** The cluster that the seed's configurations go to. */
  static ApiClient callingCluster(WebhookSettings settings, Pass pass) {
    return settings
        .garden()
        .map(garden -> ApiClient.of(garden).checkedBy(pass::checkLease))
        .orElseGet(pass::client);
  }

  synchronized Outcome publish(Pass pass) {
    SeedConfigurations seed = new SeedConfigurations(registration);
    ApiClient caller = callingCluster(settings, pass);
    Bundle earlier = publishedEarlier(seed, caller).unexpiredAt(settings.clock().instant());
    Issued issued = certificates.ensure(pass.client(), earlier, ca -> isTrusted(ca, earlier));
    CertificateAuthority ca = issued.ca();
    Bundle stored = Bundle.parse(ca.bundle());
    X509Certificate certificate = issued.certificate().chain().get(0);
    served.note(certificate);
    boolean allReplicasServeIt =
        stored.trusts(issued.certificate())
            && served.hasBeen(certificate, settings.interval().multipliedBy(2));
    Bundle lost = allReplicasServeIt ? Bundle.EMPTY : earlier.minus(stored);
    published = stored.plus(lost);
    String pem = lost.authorities().isEmpty() ? ca.bundle() : published.pem();
    List<AnyObject> forShoots = registration.forShoots(pem);
    shoots.ifPresent(handle -> handle.offer(forShoots));

    seed.write(caller, pem);
    seed.deleteUnused(caller);
    caInSeed.note(ca.certificate());
    registered = true;

    shoots.ifPresent(handle -> handle.updateAll(pass, forShoots));
    caInShoots.note(ca.certificate());

    if (stored.endOfPrevious().isEmpty() || allReplicasServeIt) {
      issued.cleanUp().run();
    }
    return Outcome.after(settings.interval());
  }

  /** A server with only webhooks for shoots has no configuration in the seed to ask. */
  private Bundle publishedEarlier(SeedConfigurations seed, ApiClient caller) {
    if (published == null) {
      published =
          certificates.areStored()
              ? seed.published(caller).plus(certificates.storedWithServed())
              : Bundle.EMPTY;
    }
    return published;
  }

  private boolean isTrusted(CertificateAuthority ca, Bundle earlier) {
    Instant soon = settings.clock().instant().plus(LAST_CALL);
    Optional<Instant> endOfPrevious = Bundle.parse(ca.bundle()).plus(earlier).endOfPrevious();
    return caInSeed.hasBeen(ca.certificate(), settings.interval())
        && (caInShoots.hasBeen(ca.certificate(), settings.interval())
            || endOfPrevious.filter(soon::isAfter).isPresent());
  }
}
