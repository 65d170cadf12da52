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
import io.fabric8.kubernetes.api.model.Secret;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The CA and the certificate of a webhook server, under the names that Go gives them. Calls take
 * turns, so that a leader makes no key twice.
 */
final class ServerCertificates {
  /**
   * What one pass has found or issued.
   *
   * @param cleanUp deletes all other Secrets of the server
   */
  record Issued(CertificateAuthority ca, SignedCertificate certificate, Runnable cleanUp) {}

  private final WebhookSettings settings;
  private final CaSpec ca;
  private final CertificateSpec server;
  private final Supplier<Issued> inMemory = Suppliers.memoize(this::issueInMemory);

  ServerCertificates(WebhookSettings settings) {
    this.settings = settings;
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

  /** The Secrets of the server's certificates. */
  Source<Secret> secrets() {
    return Source.all(Secret.class)
        .in(settings.namespace())
        .labelled("manager-identity=" + identity() + ",name=" + server.name());
  }

  /** The newest certificate. If there is none, any replica makes the first. */
  synchronized SignedCertificate toServe(ApiClient client) {
    if (!areStored()) {
      return inMemory.get().certificate();
    }
    SecretsManager manager = open(client);
    return manager
        .newestCertificate(server.name())
        .orElseGet(() -> ensure(manager, authority -> false).certificate());
  }

  /**
   * Renews what is due.
   *
   * @param isTrusted whether all callers know the newest CA. Until then, the previous one signs.
   */
  synchronized Issued ensure(ApiClient client, Predicate<CertificateAuthority> isTrusted) {
    return areStored() ? ensure(open(client), isTrusted) : inMemory.get();
  }

  private Issued ensure(SecretsManager manager, Predicate<CertificateAuthority> isTrusted) {
    CertificateAuthority authority =
        manager.ca(ca.validity(settings.caValidity()).renewingItself().outlastingItsCertificates());
    // An earlier leader may have switched, and there is no way back.
    boolean switched =
        manager.newestCertificate(server.name()).filter(it -> signs(authority, it)).isPresent();
    Signer signer = switched || isTrusted.test(authority) ? Signer.CURRENT : Signer.OLD;
    return new Issued(authority, manager.certificate(server.signedBy(signer)), manager::cleanUp);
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

  private static boolean signs(CertificateAuthority authority, SignedCertificate certificate) {
    try {
      certificate.chain().get(0).verify(authority.certificate().getPublicKey());
    } catch (GeneralSecurityException e) {
      return false;
    }
    return certificate
        .chain()
        .get(0)
        .getIssuerX500Principal()
        .equals(authority.certificate().getSubjectX500Principal());
  }
}
