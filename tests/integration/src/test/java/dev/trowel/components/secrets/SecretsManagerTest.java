package dev.trowel.components.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.google.common.collect.Maps;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.testkit.ApiRequest;
import dev.trowel.testkit.Fault;
import dev.trowel.testkit.LocalApiServer;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.math.BigInteger;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.DERPrintableString;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateHolder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@WithSeed
class SecretsManagerTest {
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final String IDENTITY = "extension-acme";
  private static final CaSpec CA = CaSpec.named("ca-acme");
  private static final CaSpec WEBHOOK_CA =
      CA.validity(Duration.ofDays(30)).renewingItself().persist(false);
  private static final CertificateSpec SERVER =
      CertificateSpec.server("server", "ca-acme")
          .dnsNames(List.of("acme", "acme.kube-system.svc"))
          .ipAddresses(List.of("10.0.0.1", "2001:db8::1"));

  private TestSeed seed;
  private KubernetesClient observed;
  private Instant now = START;
  private CaRotation rotation = CaRotation.none();

  private record Result(CertificateAuthority ca, SignedCertificate server) {
    List<String> names() {
      return List.of(ca.secretName(), ca.bundleSecretName(), server.secretName());
    }
  }

  @BeforeEach
  void connect(TestSeed given) {
    seed = given;
    observed = seed.faults().newClient(LocalApiServer.shared());
  }

  @AfterEach
  void disconnect() {
    observed.close();
  }

  @Test
  void issuesWhatGardenerWouldAndThenOnlyReads() throws Exception {
    Result first = pass(CA, SERVER);

    assertThat(names()).containsExactlyInAnyOrderElementsOf(first.names());
    assertThat(Fixtures.verifies(first.server, first.ca.bundle(), now)).isTrue();
    assertThat(Fixtures.subject(first.ca.certificate())).isEqualTo(first.ca.secretName());
    assertThat(first.ca.certificate().getKeyUsage())
        .startsWith(true, false, true, false, false, true, true);
    assertThat(first.ca.data().text("ca.key")).startsWith("-----BEGIN RSA PRIVATE KEY-----");
    assertThat(first.server.data().text("tls.key")).startsWith("-----BEGIN RSA PRIVATE KEY-----");
    assertThat(first.server.data().keys())
        .containsExactlyInAnyOrder("tls.crt", "tls.key", "ca.crt");
    X509Certificate server = first.server.chain().get(0);
    assertThat(server.getExtendedKeyUsage()).containsExactly("1.3.6.1.5.5.7.3.1");
    assertThat(server.getSubjectAlternativeNames().stream().map(name -> name.get(1).toString()))
        .containsExactly("acme", "acme.kube-system.svc", "10.0.0.1", "2001:db8:0:0:0:0:0:1");
    Secret stored = secret(first.server.secretName());
    assertThat(stored.getType()).isEqualTo("kubernetes.io/tls");
    assertThat(stored.getImmutable()).isTrue();
    assertThat(stored.getMetadata().getLabels())
        .containsEntry("issued-at-time", "1767225540")
        .containsEntry("valid-until-time", "2082758400")
        .containsEntry("last-rotation-initiation-time", "")
        .doesNotContainKey("persist");
    assertThat(secret(first.ca.secretName()).getMetadata().getLabels())
        .containsEntry("persist", "true");
    assertThat(SignedCertificate.read(stored).privateKey()).isEqualTo(first.server.privateKey());

    int sent = seed.requests().size();
    now = now.plus(Duration.ofDays(1));
    assertThat(pass(CA, SERVER).names()).isEqualTo(first.names());
    assertThat(seed.requests()).hasSize(sent + 1);

    passes().open().cleanUp();
    assertThat(names()).isEmpty();
  }

  @Test
  @Tag("slow")
  void keysHave3072BitsByDefault() {
    CertificateAuthority ca =
        SecretsManager.builder(ApiClient.of(observed), seed.namespace(), IDENTITY).open().ca(CA);

    assertThat(((RSAKey) ca.certificate().getPublicKey()).getModulus().bitLength()).isEqualTo(3072);
  }

  @Test
  void aRotationKeepsTrustWhereverAPassDies() throws Exception {
    Instant initiated = START.plusSeconds(60);
    boolean died = true;
    int request = 0;
    while (died) {
      request++;
      died = false;
      passes().open().cleanUp();
      Set<X509Certificate> cas = new HashSet<>();
      Result before = null;
      for (String phase : List.of("", "Preparing", "Completing", "Completed")) {
        rotation = phase.isEmpty() ? CaRotation.none() : Fixtures.rotation(phase, initiated);
        seed.faults().injectAt(request, Fault.STOP_AFTER, any -> true);
        died |= catchThrowable(() -> pass(CA, SERVER)) != null;
        seed.faults().heal();
        for (Stored left : stored("ca-acme")) {
          cas.add(KeyedChain.ofCa(left).certificate());
        }
        Result after = pass(CA, SERVER);
        cas.add(after.ca.certificate());

        assertThat(Fixtures.verifies(after.server, after.ca.bundle(), now)).isTrue();
        assertThat(names()).hasSize(phase.equals("Preparing") ? 4 : 3);
        if (before != null) {
          assertThat(Fixtures.verifies(after.server, before.ca.bundle(), now))
              .as("clients that lag, in %s", phase)
              .isTrue();
        }
        before = after;
      }
      assertThat(cas).as("CAs ever seen, dying after request %s", request).hasSize(2);
    }
    assertThat(request).isGreaterThan(5);
  }

  @Test
  void aCleanupThatDiesDoesNotRestoreAnEarlierCa() throws Exception {
    pass(CA, SERVER);
    rotation = Fixtures.rotation("Preparing", START.plusSeconds(1));
    Result second = pass(CA, SERVER);
    rotation = Fixtures.rotation("Completing", START.plusSeconds(2));
    seed.faults()
        .inject(
            Fault.STOP_AFTER,
            request ->
                request.method().equals("DELETE")
                    && request.path().endsWith(second.ca.secretName()));
    assertThatThrownBy(() -> pass(CA, SERVER)).isInstanceOf(KubernetesClientException.class);
    seed.faults().heal();

    rotation = Fixtures.rotation("Completed", START.plusSeconds(2));
    assertThat(Fixtures.certificates(pass(CA, SERVER).ca.bundle())).hasSize(1);
  }

  @Test
  void aStaleShootUndoesNoRotation() {
    rotation = Fixtures.rotation("Completed", START);
    pass(CA, SERVER);
    rotation = Fixtures.rotation("Preparing", START.plusSeconds(60));
    Result rotated = pass(CA, SERVER);

    rotation = Fixtures.rotation("Completing", START);
    assertThat(pass(CA, SERVER).names()).isEqualTo(rotated.names());
  }

  @Test
  void aCaRenewsItselfAfterTwentyDaysAndIsTrustedForAnotherDay() throws Exception {
    CertificateSpec server = SERVER.signedBy(CertificateSpec.Signer.CURRENT).withoutCaCertificate();
    Result first = pass(WEBHOOK_CA, server);
    rotation = Fixtures.rotation("Completing", START.plusSeconds(5));
    now = START.plus(Duration.ofDays(20));
    assertThat(pass(WEBHOOK_CA, server).names()).isEqualTo(first.names());

    now = now.plusSeconds(1);
    Result renewed = pass(WEBHOOK_CA, server);
    assertThat(Fixtures.issuer(renewed.server))
        .isEqualTo(renewed.ca.secretName())
        .isNotEqualTo(first.ca.secretName());
    assertThat(renewed.server.data().keys()).containsExactlyInAnyOrder("tls.crt", "tls.key");

    now = now.plus(Duration.ofHours(23));
    assertThat(Fixtures.verifies(first.server, pass(WEBHOOK_CA, server).ca.bundle(), now)).isTrue();
    now = now.plus(Duration.ofHours(1));
    assertThat(Fixtures.verifies(first.server, pass(WEBHOOK_CA, server).ca.bundle(), now))
        .isFalse();
    assertThat(names()).hasSize(3);
    assertThat(passes().open().newestCertificate("server").map(SignedCertificate::secretName))
        .contains(renewed.server.secretName());
  }

  @Test
  void anExpiredCaNeitherSignsNorIsTrusted() throws Exception {
    pass(WEBHOOK_CA, SERVER);
    now = START.plus(Duration.ofDays(31));

    Result late = pass(WEBHOOK_CA, SERVER);

    assertThat(Fixtures.certificates(late.ca.bundle())).containsExactly(late.ca.certificate());
    assertThat(Fixtures.issuer(late.server)).isEqualTo(late.ca.secretName());
  }

  @Test
  void racingReplicasAgreeAtTheStartAndAtARenewal() {
    CertificateSpec server = SERVER.signedBy(CertificateSpec.Signer.CURRENT);
    for (int day : List.of(0, 21)) {
      now = START.plus(Duration.ofDays(day));
      SecretsManager slow = passes().open();
      now = now.plusSeconds(7);
      Result winner = pass(WEBHOOK_CA, server);

      assertThat(slow.ca(WEBHOOK_CA).bundle()).isEqualTo(winner.ca.bundle());
      assertThat(slow.certificate(server).chain()).isEqualTo(winner.server.chain());
      slow.cleanUp();
      assertThat(names()).containsAll(winner.names()).hasSize(day == 0 ? 3 : 4);
    }
  }

  @Test
  void aCertificateIsRenewedOnceAndItsCaIsNot() {
    CaSpec ca = CA.validity(Duration.ofDays(110));
    CertificateSpec server = SERVER.validity(Duration.ofDays(200)).renewAfterPercent(50);
    Result first = pass(ca, server);
    now = START.plus(Duration.ofDays(99));
    assertThat(pass(ca, server).names()).isEqualTo(first.names());

    now = START.plus(Duration.ofDays(101));
    Result renewed = pass(ca, server);

    assertThat(renewed.server.secretName()).isNotEqualTo(first.server.secretName());
    assertThat(renewed.ca.secretName()).isEqualTo(first.ca.secretName());
    assertThat(pass(ca, server).names()).isEqualTo(renewed.names());
  }

  @Test
  void takesOverACaAndACertificateThatItWouldHaveNamedOtherwise() throws Exception {
    CertificateSpec spec = SERVER.organization(List.of("a", "b"));
    Result go = pass(CA.commonName("something else"), spec);
    Secret renamed =
        new SecretBuilder(secret(go.server.secretName()))
            .editMetadata()
            .withName("server-0a1b2c3d")
            .withResourceVersion(null)
            .addToLabels("checksum-of-config", "42")
            .endMetadata()
            .addToData("tls.crt", encode(inGosForm(go)))
            .build();
    seed.client().resource(secret(go.server.secretName())).delete();
    seed.client().resource(renamed).create();
    int sent = seed.requests().size();

    Result ours = pass(CA, spec);

    assertThat(ours.names())
        .containsExactly(go.ca.secretName(), go.ca.bundleSecretName(), "server-0a1b2c3d");
    assertThat(seed.requests()).hasSize(sent + 1);
    for (CertificateSpec other :
        List.of(
            spec.commonName("other"),
            spec.organization(List.of("a")),
            spec.dnsNames(List.of("acme")),
            spec.ipAddresses(List.of()),
            spec.withoutCaCertificate(),
            spec.withCaInChain(),
            spec.validity(Duration.ofDays(90)),
            CertificateSpec.serverAndClient("server", "ca-acme")
                .organization(List.of("a", "b"))
                .dnsNames(List.copyOf(spec.dnsNames))
                .ipAddresses(List.copyOf(spec.ipAddresses)))) {
      SecretsManager manager = passes().open();
      manager.ca(CA);
      assertThat(manager.certificate(other).secretName()).isNotEqualTo("server-0a1b2c3d");
    }
  }

  @Test
  void namesAreThoseThatGoComputes() {
    assertThat(passes().open().ca(CaSpec.named("ca-oidc")).secretName())
        .isEqualTo("ca-oidc-6597778c");
  }

  @Test
  void aDamagedCaIsAnErrorAndNothingIsWritten() {
    Result first = pass(CA, SERVER);
    Secret sound = secret(first.ca.secretName());
    String key = first.server.data().text("tls.key");
    Map<String, Map<String, String>> damages =
        Map.of(
            "ca.crt holds no certificate", Map.of("ca.crt", encode("lost")),
            "ca.key holds no unencrypted RSA key", Map.of("ca.key", encode(key.substring(0, 300))),
            "ca.key is not the RSA key of ca.crt", Map.of("ca.key", encode(key)),
            "ca.crt is not the certificate of a CA",
                Map.of(
                    "ca.key", encode(key), "ca.crt", encode(first.server.data().text("tls.crt"))));
    damages.forEach(
        (message, data) -> {
          replace(new SecretBuilder(sound).addToData(data).build());
          int sent = seed.requests().size();
          for (CaRotation state :
              List.of(CaRotation.none(), Fixtures.rotation("Preparing", START))) {
            SecretsManager manager = passes().rotation(state).open();
            assertThatThrownBy(() -> manager.ca(CA))
                .isInstanceOf(ExtensionException.class)
                .hasNoCause()
                .hasMessageContainingAll(first.ca.secretName(), message)
                .hasMessageNotContaining(key.substring(40, 60));
            assertThatThrownBy(manager::cleanUp).isInstanceOf(IllegalStateException.class);
          }
          assertThat(seed.requests().stream().skip(sent)).noneMatch(ApiRequest::isWrite);
        });
  }

  @Test
  void aDamagedCertificateOrBundleIsMadeAgainAndLabelsAreRepaired() throws Exception {
    Result first = pass(CA, SERVER);
    Map<String, String> labels = secret(first.ca.secretName()).getMetadata().getLabels();
    replace(
        new SecretBuilder(secret(first.server.secretName()))
            .addToData("tls.key", encode("lost"))
            .build());
    replace(
        new SecretBuilder(secret(first.ca.bundleSecretName()))
            .addToData("bundle.crt", encode("lost"))
            .build());
    replace(
        new SecretBuilder(secret(first.ca.secretName()))
            .withImmutable(false)
            .editMetadata()
            .withLabels(Map.of("stray", "label"))
            .endMetadata()
            .build());

    Result repaired = pass(CA, SERVER);

    assertThat(repaired.ca.bundle()).isEqualTo(first.ca.bundle());
    assertThat(Fixtures.verifies(repaired.server, first.ca.bundle(), now)).isTrue();
    assertThat(secret(first.ca.secretName()).getMetadata().getLabels()).isEqualTo(labels);
    assertThat(secret(first.ca.secretName()).getImmutable()).isTrue();
    assertThat(pass(CA, SERVER).names())
        .containsExactlyInAnyOrderElementsOf(names())
        .isEqualTo(repaired.names());
  }

  @Test
  void usesAnOperatorsDataAsItWasSavedAndRefusesTwoOffers() throws Exception {
    Map<String, byte[]> own = new Issuer(Fixtures::key, now).ca(WEBHOOK_CA, "corporate");
    offer(
        "one",
        Maps.transformValues(
            own, pem -> encode("\uFEFF" + new String(pem, UTF_8).strip().replace("\n", "\r\n"))));

    Result first = pass(WEBHOOK_CA, SERVER);
    assertThat(Fixtures.issuer(first.server)).isEqualTo("corporate");
    assertThat(Fixtures.verifies(first.server, first.ca.bundle(), now)).isTrue();
    now = START.plus(Duration.ofDays(25));
    assertThat(pass(WEBHOOK_CA, SERVER).names()).isEqualTo(first.names());

    offer("two", Map.of());
    assertThatThrownBy(() -> pass(WEBHOOK_CA, SERVER))
        .hasMessageContainingAll("/one", "/two", "leave it on one");
  }

  @Test
  void leavesOtherIdentitiesAlone() {
    Result first = pass(CA, SERVER);

    SecretsManager.builder(ApiClient.of(observed), seed.namespace(), "other").open().cleanUp();

    assertThat(names()).containsExactlyInAnyOrderElementsOf(first.names());
  }

  @Test
  void refusesToAdoptAnotherIdentitysCa() {
    Result first = pass(CA, SERVER);
    SecretsManager other =
        SecretsManager.builder(ApiClient.of(observed), seed.namespace(), "other")
            .keys(Fixtures::key)
            .open();

    assertThatThrownBy(() -> other.ca(CA))
        .hasMessageContainingAll(first.ca.secretName(), IDENTITY, "other");

    assertThat(stored("ca-acme")).hasSize(1);
  }

  @Test
  void reissuesWhatIsNotValidYet() throws Exception {
    CertificateSpec server = SERVER.validity(Duration.ofDays(90));
    for (CaSpec ca : List.of(CA, WEBHOOK_CA)) {
      passes().open().cleanUp();
      now = START;
      pass(ca, server);
      now = START.plus(Duration.ofDays(200));
      pass(ca, server);

      now = START.plusSeconds(60);
      Result corrected = pass(ca, server);

      assertThat(Fixtures.verifies(corrected.server, corrected.ca.bundle(), now)).isTrue();
      corrected.ca.certificate().checkValidity(Date.from(now));
      assertThat(pass(ca, server).server.secretName()).isEqualTo(corrected.server.secretName());
    }
  }

  @Test
  void refusesACaOutsideItsValidityUntilItIsRotated() throws Exception {
    CaSpec ca = CA.validity(Duration.ofDays(100));
    Result first = pass(ca, SERVER);

    now = START.minus(Duration.ofDays(1));
    assertThatThrownBy(() -> pass(ca, SERVER))
        .hasMessageContainingAll(first.ca.secretName(), "not valid before");
    now = START.plus(Duration.ofDays(400));
    assertThatThrownBy(() -> pass(ca, SERVER))
        .hasMessageContainingAll(first.ca.secretName(), "expired");
    assertThat(names()).containsExactlyInAnyOrderElementsOf(first.names());

    rotation = Fixtures.rotation("Preparing", now);
    Result rotated = pass(ca, SERVER);
    assertThat(Fixtures.verifies(rotated.server, rotated.ca.bundle(), now)).isTrue();
  }

  @Test
  void retiresACaThatAMigrationBringsBack() {
    Secret retired = secret(pass(CA, SERVER).ca.secretName());
    rotation = Fixtures.rotation("Preparing", START.plusSeconds(60));
    pass(CA, SERVER);
    rotation = Fixtures.rotation("Completing", START.plusSeconds(60));
    Result completed = pass(CA, SERVER);
    replace(retired);

    rotation = Fixtures.rotation("Completed", START.plusSeconds(60));

    assertThat(pass(CA, SERVER).names())
        .isEqualTo(completed.names())
        .containsExactlyInAnyOrderElementsOf(names());
  }

  @Test
  void retiresACaThatOutlastsItsCertificatesAsASignerFirst() {
    CaSpec ca = CA.outlastingItsCertificates();
    pass(ca, SERVER);
    rotation = Fixtures.rotation("Completing", START.plusSeconds(60));

    Result switched = pass(ca, SERVER);

    assertThat(Fixtures.issuer(switched.server)).isEqualTo(switched.ca.secretName());
    assertThat(Fixtures.certificates(switched.ca.bundle())).hasSize(2);
    assertThat(Fixtures.certificates(pass(ca, SERVER).ca.bundle())).hasSize(1);
  }

  @Test
  void aSubjectStaysText() {
    Result result = pass(CA, SERVER.commonName("#1,O=system:masters"));

    assertThat(result.server.chain().get(0).getSubjectX500Principal().getName())
        .isEqualTo("CN=\\#1\\,O\\=system:masters");
  }

  @Test
  void refusesBadInput() {
    assertThatThrownBy(() -> SecretsManager.builder(ApiClient.of(observed), "a", "x,y!=z"))
        .hasMessageContaining("x,y!=z");
    assertThatThrownBy(() -> CaSpec.named("My CA")).hasMessageContaining("My CA");
    assertThatThrownBy(() -> CaSpec.named("a".repeat(57))).hasMessageContaining("1 to 56");
    assertThatThrownBy(() -> SERVER.validity(Duration.ofDays(10)))
        .hasMessageContainingAll("server", "11 days");
    assertThatThrownBy(() -> SERVER.dnsNames(List.of("zürich"))).hasMessageContaining("zürich");
    assertThatThrownBy(() -> SERVER.ipAddresses(List.of("10.0.0"))).hasMessageContaining("10.0.0");
    assertThatThrownBy(() -> passes().open().certificate(SERVER))
        .hasMessageContaining("needs the CA ca-acme");
    assertThatThrownBy(() -> pass(CA, CertificateSpec.server("ca-acme", "ca-acme")))
        .hasMessageContaining("both a CA and a certificate");
    assertThatThrownBy(() -> Fixtures.rotation(Json.tree(Map.of("lastInitiationTime", "soon"))))
        .hasMessageContainingAll("garden-dev/one", "lastInitiationTime", "soon");
  }

  /** The server's certificate with printable strings, and all organizations in one RDN. */
  private static String inGosForm(Result result) throws Exception {
    X509CertificateHolder ours = new JcaX509CertificateHolder(result.server.chain().get(0));
    X500Name subject =
        new X500NameBuilder()
            .addMultiValuedRDN(
                new ASN1ObjectIdentifier[] {BCStyle.O, BCStyle.O},
                new ASN1Encodable[] {new DERPrintableString("b"), new DERPrintableString("a")})
            .addRDN(BCStyle.CN, new DERPrintableString("server"))
            .build();
    X509v3CertificateBuilder copy =
        new X509v3CertificateBuilder(
            ours.getIssuer(),
            BigInteger.TEN,
            ours.getNotBefore(),
            ours.getNotAfter(),
            subject,
            ours.getSubjectPublicKeyInfo());
    for (ASN1ObjectIdentifier each : ours.getExtensions().getExtensionOIDs()) {
      copy.addExtension(ours.getExtension(each));
    }
    PrivateKey caKey = Pem.privateKey(result.ca.data().bytes("ca.key")).orElseThrow();
    return new String(
        Pem.write(copy.build(new JcaContentSignerBuilder("SHA256withRSA").build(caKey))), UTF_8);
  }

  private SecretsManager.Builder passes() {
    return SecretsManager.builder(
            ApiClient.of(observed).withoutRepeats(), seed.namespace(), IDENTITY)
        .keys(Fixtures::key)
        .rotation(rotation)
        .clock(Clock.fixed(now, ZoneOffset.UTC));
  }

  @CanIgnoreReturnValue
  private Result pass(CaSpec ca, CertificateSpec server) {
    SecretsManager manager = passes().open();
    Result result = new Result(manager.ca(ca), manager.certificate(server));
    manager.cleanUp();
    return result;
  }

  private List<Stored> stored(String name) {
    return new SecretStore(
            ApiClient.of(seed.client()), seed.namespace(), Labels.ofIdentity(IDENTITY), null)
        .named(name);
  }

  private List<String> names() {
    return seed
        .client()
        .secrets()
        .inNamespace(seed.namespace())
        .withLabel("manager-identity")
        .list()
        .getItems()
        .stream()
        .map(each -> each.getMetadata().getName())
        .toList();
  }

  private Secret secret(String name) {
    return seed.client().secrets().inNamespace(seed.namespace()).withName(name).require();
  }

  private void replace(Secret secret) {
    seed.client().resource(secret).delete();
    seed.client()
        .resource(
            new SecretBuilder(secret)
                .editMetadata()
                .withResourceVersion(null)
                .endMetadata()
                .build())
        .create();
  }

  private void offer(String name, Map<String, String> data) {
    seed.client()
        .resource(
            new SecretBuilder()
                .withNewMetadata()
                .withNamespace(seed.namespace())
                .withName(name)
                .addToLabels("secrets-manager-use-data-for-name", "ca-acme")
                .endMetadata()
                .withData(data)
                .build())
        .create();
  }

  private static String encode(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }
}
