package dev.trowel.webhook;

import com.google.common.base.Suppliers;
import com.google.common.net.InetAddresses;
import dev.trowel.components.secrets.CaSpec;
import dev.trowel.components.secrets.CertificateAuthority;
import dev.trowel.components.secrets.CertificateSpec;
import dev.trowel.components.secrets.CertificateSpec.Signer;
import dev.trowel.components.secrets.SecretsManager;
import dev.trowel.components.secrets.SignedCertificate;
import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.api.model.Secret;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The CA and the certificate of a webhook server, under the names that Go gives them. Calls run one
 * at a time, so that a leader makes no key twice.
 *
 * <p>A replica holds on to the certificate that it serves until callers trust another, so it
 * outlives the deletion of its Secrets.
 */
final class ServerCertificates {
  /**
   * What one reconcile has found or issued.
   *
   * @param certificate the one to serve. Its CA may be one whose Secret has been deleted.
   * @param cleanUp deletes all other Secrets of the server
   */
  record Issued(CertificateAuthority ca, SignedCertificate certificate, Runnable cleanUp) {}

  private final WebhookSettings settings;
  private final CaSpec ca;
  private final CertificateSpec server;
  private final Supplier<Issued> inMemory = Suppliers.memoize(this::issueInMemory);
  private final Consumer<SignedCertificate> listener;
  private @Nullable SignedCertificate served;
  private Bundle storedWithServed = Bundle.EMPTY;

  ServerCertificates(WebhookSettings settings, Consumer<SignedCertificate> listener) {
    this.settings = settings;
    this.listener = listener;
    ca = CaSpec.named("ca-" + settings.name() + "-webhook").persist(false);
    CertificateSpec plain =
        CertificateSpec.server(settings.name() + "-webhook-server", ca.name())
            .commonName(settings.name())
            .withoutCaCertificate();
    List<String> hosts = Registration.hosts(settings);
    server =
        InetAddresses.isInetAddress(hosts.get(0))
            ? plain.ipAddresses(hosts)
            : plain.dnsNames(hosts);
  }

  boolean areStored() {
    return !settings.namespace().isEmpty();
  }

  /** The Secrets of the server's CAs, bundles and certificates. */
  Source<Secret> secrets() {
    return Source.all(Secret.class)
        .in(settings.namespace())
        .labelled("manager-identity=" + identity());
  }

  /** Whether one of the {@link #secrets} holds a certificate to serve. */
  boolean isCertificate(ApiObject secret) {
    return server.name().equals(secret.labels().get("name"));
  }

  /** The CAs that were stored when this replica loaded its certificate. */
  synchronized Bundle storedWithServed() {
    return storedWithServed;
  }

  /**
   * Serves the newest certificate. If there is none, a replica that has none either makes it.
   *
   * @param published reads the CAs that callers trust
   * @throws ExtensionException if callers trust the served certificate, and not yet the newest
   */
  synchronized void reload(ApiClient client, Supplier<Bundle> published) {
    if (!areStored()) {
      serve(inMemory.get().certificate());
      return;
    }
    SecretsManager manager = open(client);
    SignedCertificate newest = manager.newestCertificate(server.name()).orElse(null);
    if (served == null && newest == null) {
      newest = ensure(manager, Bundle.EMPTY, authority -> false).certificate();
    }
    if (newest == null || isServed(newest)) {
      return;
    }
    if (served != null) {
      Bundle trusted = published.get().unexpiredAt(settings.clock().instant());
      if (trusted.trusts(served) && !trusted.trusts(newest)) {
        throw new ExtensionException(
            "the certificate in Secret %s is not served yet, since its CA has not been published"
                .formatted(newest.secretName()));
      }
    }
    storedWithServed = storedBundles(client);
    serve(newest);
  }

  /**
   * Renews what is due, and serves the result.
   *
   * @param published the CAs that callers trust
   * @param isTrusted whether all callers know the newest CA. Until then, the previous one signs.
   */
  synchronized Issued ensure(
      ApiClient client, Bundle published, Predicate<CertificateAuthority> isTrusted) {
    Issued issued = areStored() ? ensure(open(client), published, isTrusted) : inMemory.get();
    if (!isServed(issued.certificate())) {
      storedWithServed = Bundle.parse(issued.ca().bundle());
      serve(issued.certificate());
    }
    return issued;
  }

  private Issued ensure(
      SecretsManager manager, Bundle published, Predicate<CertificateAuthority> isTrusted) {
    CertificateAuthority authority =
        manager.ca(ca.validity(settings.caValidity()).renewingItself().outlastingItsCertificates());
    // An earlier leader may have switched, and there is no way back.
    Bundle current = new Bundle(List.of(authority.certificate()));
    boolean switched = manager.newestCertificate(server.name()).filter(current::trusts).isPresent();
    Signer signer = switched || isTrusted.test(authority) ? Signer.CURRENT : Signer.OLD;
    Bundle lost = published.minus(Bundle.parse(authority.bundle()));
    if (signer == Signer.OLD && served != null && lost.trusts(served)) {
      return new Issued(authority, served, () -> {});
    }
    return new Issued(authority, manager.certificate(server.signedBy(signer)), manager::cleanUp);
  }

  private boolean isServed(SignedCertificate certificate) {
    return served != null && served.chain().equals(certificate.chain());
  }

  private void serve(SignedCertificate certificate) {
    listener.accept(certificate);
    served = certificate;
  }

  private Bundle storedBundles(ApiClient client) {
    return client
        .list(secrets())
        .map(secret -> secret.getData().getOrDefault(CertificateAuthority.BUNDLE_KEY, ""))
        .map(encoded -> Bundle.parse(Base64.getDecoder().decode(encoded)))
        .reduce(Bundle.EMPTY, Bundle::plus);
  }

  private Issued issueInMemory() {
    SecretsManager manager = open(SecretsManager.inMemory());
    return new Issued(manager.ca(ca), manager.certificate(server), () -> {});
  }

  private SecretsManager open(ApiClient client) {
    return open(SecretsManager.builder(client, settings.namespace(), identity()));
  }

  private SecretsManager open(SecretsManager.Builder builder) {
    settings.keys().ifPresent(builder::keys);
    return builder.clock(settings.clock()).open();
  }

  private String identity() {
    return settings.fullName() + "-webhook";
  }
}
