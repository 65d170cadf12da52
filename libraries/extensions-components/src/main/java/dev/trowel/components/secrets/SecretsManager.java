package dev.trowel.components.secrets;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.components.internal.Owner;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.internal.shared.name.Names;
import java.security.KeyPair;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Issues, renews and rotates the CAs and certificates of one identity. It stores them in immutable
 * Secrets with the names and labels of Gardener's secrets manager, so it takes over from a Go
 * extension with the same identity.
 *
 * <p>A manager lives for one reconcile and is not thread-safe. Ask it for the CAs, then for the
 * certificates, put them to use, and call {@link #cleanUp} last. A reconcile in which nothing has
 * changed costs one request. A reconcile may end after any request, and several may race: names are
 * deterministic, so all of them arrive at the same Secrets.
 *
 * <p>It needs the rights to list, get, create, patch and delete Secrets in its namespace.
 */
public final class SecretsManager {
  private final Labels identity;
  private final CaRotation rotation;
  private final Instant now;
  private final Issuer issuer;
  private final SecretStore store;
  private final Map<String, CertificateAuthority> authorities = new HashMap<>();
  private final Map<String, String> purposes = new HashMap<>();
  private final Set<String> used = new HashSet<>();
  private final boolean trustsUntilCleanUp;
  private boolean trustsRetiredCa;
  private int unfinished;

  private SecretsManager(Builder builder) {
    Labels plain = Labels.ofIdentity(builder.identity);
    identity = builder.owner == null ? plain : plain.plus(builder.owner.labels());
    trustsUntilCleanUp = builder.owner != null;
    rotation = builder.rotation;
    store = new SecretStore(builder.client, builder.namespace, plain, builder.owner);
    now = builder.clock.instant();
    issuer = new Issuer(builder.keys, now);
  }

  /**
   * Returns a builder of a manager for one reconcile.
   *
   * @param identity marks the Secrets as this manager's. Never share it: each manager cleans up
   *     what it has not asked for.
   */
  public static Builder builder(ApiClient client, String namespace, String identity) {
    checkArgument(!namespace.isEmpty(), "the secrets manager %s needs a namespace", identity);
    checkArgument(
        Names.isLabelValue(identity),
        "the identity \"%s\" is no label value; use 1 to 63 letters, digits, '-', '_' and '.'",
        identity);
    return new Builder(client, namespace, identity);
  }

  /**
   * Returns a builder of a manager that finds no Secrets and stores none, so everything that it
   * issues is new.
   */
  public static Builder inMemory() {
    return new Builder(null, "", "in-memory");
  }

  /**
   * Finds or creates a CA and its bundle.
   *
   * @throws dev.trowel.core.error.ExtensionException if the Secret of the current or the old CA is
   *     damaged or is another identity's, or if the current CA has expired or is not valid yet.
   *     Such a Secret is never replaced.
   */
  @CanIgnoreReturnValue
  public CertificateAuthority ca(CaSpec spec) {
    unfinished++;
    store.requireUnshared();
    claim(spec.name, "a CA");
    claim(spec.name + Labels.BUNDLE_SUFFIX, "a bundle");
    List<Stored> found = store.named(spec.name);
    Choice choice = Choice.ofCa(spec, identity, found, rotation, now);
    boolean retired = choice.retiresPredecessors(spec, rotation, now);
    boolean outlasts = trustsUntilCleanUp || spec.outlastsCertificates || spec.renewsItself;
    List<KeyedChain> previous =
        choice.oldCas(found, retired, now, ca -> outlasts && store.hasCertificateOf(ca));
    KeyedChain current =
        obtain(choice, KeyedChain::ofCa, () -> issuer.ca(spec, choice.labels().secretName()));
    current.requireValid(
        now, "Unless the clock is wrong, rotate the CAs, or delete the Secret to get a new CA");
    List<KeyedChain> old =
        previous.stream().filter(ca -> !ca.source.name().equals(current.source.name())).toList();
    old.forEach(this::keep);
    trustsRetiredCa |= old.size() > (retired ? 0 : 1);
    boolean oldMaySign = !retired || (spec.renewsItself && spec.outlastsCertificates);
    Optional<KeyedChain> oldSigner =
        old.stream().findFirst().filter(ca -> oldMaySign && !ca.isPremature(now));
    Stored bundle = bundle(spec.name, Stream.concat(Stream.of(current), old.stream()).toList());
    CertificateAuthority authority =
        new CertificateAuthority(current, oldSigner.orElse(null), bundle);
    authorities.put(spec.name, authority);
    unfinished--;
    return authority;
  }

  /**
   * Finds or issues a certificate. It is issued anew if its spec or signer has changed, its Secret
   * is damaged, it is not valid yet, 80% of its life has passed, or less than 10 days remain.
   *
   * @throws IllegalStateException if this manager has not been asked for the CA
   */
  @CanIgnoreReturnValue
  public SignedCertificate certificate(CertificateSpec spec) {
    unfinished++;
    claim(spec.name, "a certificate");
    CertificateAuthority authority = authorities.get(spec.ca);
    if (authority == null) {
      throw new IllegalStateException(
          "the certificate %s needs the CA %s; ask for that first".formatted(spec.name, spec.ca));
    }
    KeyedChain signer = authority.signer(spec.signer);
    Choice choice = Choice.ofCertificate(spec, identity, store.named(spec.name), signer, now);
    KeyedChain certificate =
        obtain(choice, KeyedChain::ofCertificate, () -> issuer.certificate(spec, signer));
    certificate.requireValid(now, "Replace the Secret whose data it is a copy of");
    unfinished--;
    return new SignedCertificate(certificate);
  }

  /**
   * Returns the newest undamaged certificate with a configured name, for a replica that serves what
   * another has issued. This sends no request, and does not save the Secret from {@link #cleanUp}.
   */
  public Optional<SignedCertificate> newestCertificate(String name) {
    return store.named(name).stream()
        .flatMap(each -> KeyedChain.ofCertificateIfSound(each).stream())
        .findFirst()
        .map(SignedCertificate::new);
  }

  /** Returns whether {@link #cleanUp} would delete anything now. This sends no request. */
  public boolean hasUnusedSecrets() {
    return !store.allBut(used).isEmpty();
  }

  /**
   * Returns whether one of the unused Secrets has a successor, as after a renewal or a rotation.
   * The others have names that were not asked for at all. This sends no request.
   */
  public boolean hasReplacedSecrets() {
    return store.allBut(used).stream()
        .anyMatch(each -> purposes.containsKey(each.labels().get(Labels.NAME)));
  }

  /**
   * Returns whether a bundle keeps a CA only for the sake of its certificates. A manager that is
   * opened after the {@link #cleanUp} gives a bundle without it.
   */
  public boolean trustsRetiredCa() {
    return trustsRetiredCa;
  }

  /**
   * Deletes the identity's Secrets that this manager has not asked for: all, if it has asked for
   * none. Call it once nothing uses them any more, and never when migrating.
   *
   * @throws IllegalStateException if a CA or certificate has failed, whose Secrets would be lost
   */
  public void cleanUp() {
    checkState(unfinished == 0, "cannot clean up, because a CA or certificate has failed");
    store.deleteAllBut(used);
  }

  private void claim(String name, String purpose) {
    String earlier = purposes.putIfAbsent(name, purpose);
    checkArgument(
        earlier == null || earlier.equals(purpose),
        "%s is the name of both %s and %s",
        name,
        earlier,
        purpose);
  }

  private KeyedChain obtain(
      Choice choice, Function<Stored, KeyedChain> reader, Supplier<Map<String, byte[]>> issue) {
    KeyedChain result = choice.present();
    if (result == null) {
      Labels labels = choice.labels();
      Optional<Stored> offer = store.offeredFor(labels.get(Labels.NAME));
      KeyedChain aged = choice.renews();
      if (aged != null && offer.filter(aged.source::hasDataOf).isPresent()) {
        // A further copy would be no younger, and would roll the pods in each reconcile.
        keep(aged);
        return aged;
      }
      KeyedChain fresh = reader.apply(offer.orElseGet(() -> store.draft(labels, issue.get())));
      result = reader.apply(store.create(labels.validAs(fresh.certificate()), fresh.source.data()));
    }
    store.label(result.source, choice.labels().validAs(result.certificate()));
    used.add(result.source.name());
    return result;
  }

  /** Saves a Secret from the cleanup as it is, but for the labels that say whose it is. */
  private void keep(KeyedChain kept) {
    store.label(kept.source, kept.source.labels().plus(identity.values()));
    used.add(kept.source.name());
  }

  private Stored bundle(String ca, List<KeyedChain> trusted) {
    List<byte[]> pems =
        trusted.stream().map(each -> each.source.bytes(KeyedChain.CA_CERTIFICATE)).toList();
    Labels labels = identity.forBundle(ca, pems).with(Labels.ISSUED_AT, now.getEpochSecond());
    byte[] content = Pem.join(pems);
    Supplier<Stored> create =
        () -> store.create(labels, Map.of(CertificateAuthority.BUNDLE_KEY, content));
    Stored bundle = store.get(labels.secretName()).orElseGet(create);
    if (!Arrays.equals(bundle.bytes(CertificateAuthority.BUNDLE_KEY), content)) {
      store.delete(bundle); // It is immutable, and holds nothing that the CAs do not.
      bundle = create.get();
    }
    store.label(
        bundle,
        labels.with(Labels.ISSUED_AT, bundle.labels().number(Labels.ISSUED_AT).orElse(null)));
    used.add(bundle.name());
    return bundle;
  }

  /** Collects the settings of a manager. */
  public static final class Builder {
    private final @Nullable ApiClient client;
    private final String namespace;
    private final String identity;
    private Clock clock = Clock.systemUTC();
    private CaRotation rotation = CaRotation.none();
    private Supplier<KeyPair> keys = RsaKeys::generate;
    private @Nullable Owner owner;

    private Builder(@Nullable ApiClient client, String namespace, String identity) {
      this.client = client;
      this.namespace = namespace;
      this.identity = identity;
    }

    /**
     * Sets the clock for validity and renewal, which is read once by each manager. The default is
     * the system's clock.
     */
    @CanIgnoreReturnValue
    public Builder clock(Clock time) {
      clock = requireNonNull(time);
      return this;
    }

    /** Sets the rotation that the CAs follow. By default there is none. */
    @CanIgnoreReturnValue
    public Builder rotation(CaRotation state) {
      rotation = requireNonNull(state);
      return this;
    }

    /**
     * Sets the source of RSA keys. By default each is new and has 3072 bits, which is slow for
     * tests.
     */
    @CanIgnoreReturnValue
    public Builder keys(Supplier<KeyPair> source) {
      keys = requireNonNull(source);
      return this;
    }

    /**
     * Not API. Labels the Secrets as a declaration's. A declaration cleans up only after a rollout,
     * so each CA stays in its bundle for as long as a certificate of it exists.
     */
    @CanIgnoreReturnValue
    public Builder ownedBy(Owner declaration) {
      owner = declaration;
      return this;
    }

    /** Lists the identity's Secrets, and returns the manager. */
    public SecretsManager open() {
      return new SecretsManager(this);
    }
  }
}
