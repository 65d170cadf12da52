package dev.trowel.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Stopwatch;
import dev.trowel.components.secrets.CertificateAuthority;
import dev.trowel.components.secrets.SignedCertificate;
import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.reconcile.Outcome;
import dev.trowel.core.reconcile.Pass;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.webhook.ServerCertificates.Issued;
import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The leader's passes of one term, which keep certificates and configurations in step.
 *
 * <p>A new CA is first published, and signs one interval later, when the API servers have learnt of
 * it. The old certificate is deleted after two more, when each replica has loaded the new one, and
 * only then can its CA leave the bundle. A new leader starts each wait anew.
 */
final class Publisher {
  /** Shoots that cannot be updated hold a switch back until the old CA has this long to live. */
  private static final Duration LAST_CALL = Duration.ofDays(1);

  /** For how long something has had its present value. */
  private static final class Standing {
    private final Stopwatch since = Stopwatch.createUnstarted();
    private String value = "";

    void note(String present) {
      if (!present.equals(value)) {
        value = present;
        since.reset().start();
      }
    }

    boolean hasBeen(String expected, Duration time) {
      return value.equals(expected) && since.elapsed().compareTo(time) >= 0;
    }
  }

  private final WebhookSettings settings;
  private final Registration registration;
  private final ServerCertificates certificates;
  private final Optional<ShootWebhooks> shoots;
  private final Consumer<SignedCertificate> listener;
  private final Standing caInSeed = new Standing();
  private final Standing caInShoots = new Standing();
  private final Standing served = new Standing();
  private volatile boolean registered;

  Publisher(
      Registration registration,
      ServerCertificates certificates,
      Optional<ShootWebhooks> shoots,
      Consumer<SignedCertificate> listener) {
    this.settings = registration.settings();
    this.registration = registration;
    this.certificates = certificates;
    this.shoots = shoots;
    this.listener = listener;
  }

  /** Whether the seed's configurations have been written in this term. */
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
    Issued issued = certificates.ensure(pass.client(), this::isTrusted);
    CertificateAuthority ca = issued.ca();
    listener.accept(issued.certificate());
    served.note(issued.certificate().secretName());
    List<AnyObject> forShoots = registration.forShoots(ca.bundle());
    shoots.ifPresent(handle -> handle.offer(forShoots));

    SeedConfigurations seed = new SeedConfigurations(registration);
    ApiClient caller = callingCluster(settings, pass);
    seed.write(caller, ca.bundle());
    seed.deleteUnused(caller);
    caInSeed.note(ca.secretName());
    registered = true;

    shoots.ifPresent(handle -> handle.updateAll(pass, forShoots));
    caInShoots.note(ca.secretName());

    if (endOfPrevious(ca).isEmpty()
        || served.hasBeen(issued.certificate().secretName(), settings.interval().multipliedBy(2))) {
      issued.cleanUp().run();
    }
    return Outcome.after(settings.interval());
  }

  private boolean isTrusted(CertificateAuthority ca) {
    Instant soon = settings.clock().instant().plus(LAST_CALL);
    return caInSeed.hasBeen(ca.secretName(), settings.interval())
        && (caInShoots.hasBeen(ca.secretName(), settings.interval())
            || endOfPrevious(ca).filter(soon::isAfter).isPresent());
  }

  /** When the previous CA expires, if the bundle has one. */
  private static Optional<Instant> endOfPrevious(CertificateAuthority ca) {
    try {
      return CertificateFactory.getInstance("X.509")
          .generateCertificates(new ByteArrayInputStream(ca.bundle().getBytes(UTF_8)))
          .stream()
          .skip(1)
          .map(previous -> ((X509Certificate) previous).getNotAfter().toInstant())
          .findFirst();
    } catch (CertificateException e) {
      throw new IllegalStateException("Secret " + ca.bundleSecretName() + " is damaged", e);
    }
  }
}
