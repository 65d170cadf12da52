package dev.trowel.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.components.secrets.SignedCertificate;
import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Source;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.testkit.TestSeed;
import dev.trowel.webhook.Registration.Phase;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.Secret;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** An extension with a name and a clock of its own, whose webhooks see only a test's namespace. */
final class Deployed {
  /** An API server judges by the real time, so two rotations must fit into one CA's life. */
  static final Duration CA_LIFE = Duration.ofDays(12);

  static final Duration UNTIL_RENEWAL = Duration.ofHours(49);
  static final Duration UNTIL_RETIREMENT = Duration.ofHours(25);

  private static final List<KeyPair> KEYS = Stream.generate(Deployed::smallKey).limit(7).toList();
  private static final AtomicInteger NEXT = new AtomicInteger();

  final TestSeed seed;
  final ApiClient api;
  final WebhookSettings settings;
  private volatile Instant now = Instant.now().minus(Duration.ofDays(8));

  Deployed(TestSeed seed) {
    this.seed = seed;
    api = ApiClient.of(seed.client());
    settings =
        WebhookSettings.named("provider-" + seed.shootName())
            .withHost("127.0.0.1")
            .withPort(0)
            .withUrl("127.0.0.1")
            .withNamespace(seed.namespace())
            .withKeys(Deployed::key)
            .withCaValidity(CA_LIFE)
            .withClock(
                new Clock() {
                  @Override
                  public Instant instant() {
                    return now;
                  }

                  @Override
                  public ZoneId getZone() {
                    return ZoneOffset.UTC;
                  }

                  @Override
                  public Clock withZone(ZoneId zone) {
                    throw new UnsupportedOperationException();
                  }
                });
  }

  static ConditionFactory await() {
    return Awaitility.await().pollInterval(Duration.ofMillis(20)).atMost(Duration.ofSeconds(60));
  }

  static KeyPair key() {
    return KEYS.get(NEXT.getAndIncrement() % KEYS.size());
  }

  synchronized void advance(Duration time) {
    now = now.plus(time);
  }

  Webhook mutator(String name) {
    return Webhooks.mutating(name, ConfigMap.class, (map, old) -> map.setData(Map.of("by", name)))
        .withNamespaceLabels(Map.of("kubernetes.io/metadata.name", seed.namespace()));
  }

  Webhook validator(String name) {
    return Webhooks.validating(name, ConfigMap.class, (map, old) -> List.of())
        .withNamespaceLabels(Map.of("kubernetes.io/metadata.name", seed.namespace()));
  }

  /** Webhooks for this test's shoot, whose namespace is labelled to match. */
  ShootWebhooks inShoots() {
    seed.labelNamespace(Map.of("shoot.gardener.cloud/provider", seed.shootName()));
    return ShootWebhooks.ofProvider(seed.shootName(), mutator("shoot"));
  }

  /** Writes a ConfigMap, and returns the name of the webhook that has mutated it, if any. */
  String write() {
    return write(Map.of());
  }

  String write(Map<String, String> labels) {
    return api.withoutRepeats()
        .create(
            new ConfigMapBuilder()
                .withNewMetadata()
                .withNamespace(seed.namespace())
                .withGenerateName("written-")
                .withLabels(labels)
                .endMetadata()
                .build())
        .getData()
        .getOrDefault("by", "");
  }

  Optional<AnyObject> configuration(Phase phase) {
    return api.get(phase.kind, ObjectKey.clusterScoped(settings.fullName()));
  }

  /** The CAs that the seed trusts. */
  List<X509Certificate> published() {
    return configuration(Phase.MUTATING).map(Deployed::trustedBy).orElse(List.of());
  }

  List<Secret> secrets() {
    return api.list(
            Source.all(Secret.class)
                .in(seed.namespace())
                .labelled("manager-identity=" + settings.fullName() + "-webhook"))
        .toList();
  }

  List<X509Certificate> serverCertificates() {
    return secrets().stream()
        .filter(secret -> secret.getType().equals("kubernetes.io/tls"))
        .map(secret -> SignedCertificate.read(secret).chain().get(0))
        .toList();
  }

  static List<X509Certificate> trustedBy(AnyObject configuration) {
    JsonNode bundle = configuration.json().at("/webhooks/0/clientConfig/caBundle");
    try {
      return CertificateFactory.getInstance("X.509")
          .generateCertificates(
              new ByteArrayInputStream(Base64.getDecoder().decode(bundle.asText().getBytes(UTF_8))))
          .stream()
          .map(X509Certificate.class::cast)
          .toList();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  static boolean signs(X509Certificate ca, X509Certificate server) {
    try {
      server.verify(ca.getPublicKey());
      return server.getIssuerX500Principal().equals(ca.getSubjectX500Principal());
    } catch (GeneralSecurityException e) {
      return false;
    }
  }

  private static KeyPair smallKey() {
    try {
      KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
      generator.initialize(1024);
      return generator.generateKeyPair();
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }
}
