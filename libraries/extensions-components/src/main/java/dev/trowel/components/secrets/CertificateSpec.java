package dev.trowel.components.secrets;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import com.google.common.collect.ImmutableSortedSet;
import com.google.common.net.InetAddresses;
import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.internal.shared.options.Copyable;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Describes a certificate for a {@link SecretsManager}. A changed spec brings a new certificate and
 * a new Secret. Immutable; each option returns a copy.
 */
@CheckReturnValue
public final class CertificateSpec extends Copyable<CertificateSpec> {
  private static final Pattern DNS_NAME = Pattern.compile("(\\*\\.)?[-\\w.]{1,253}");

  /** The choice of the signing CA while a bundle has two. A bundle's only CA always signs. */
  public enum Signer {
    /** The newer CA. The default for clients, whose servers learn of it first. */
    CURRENT,
    /** The older CA. The default for servers, whose clients may not trust the newer one yet. */
    OLD
  }

  enum Usage {
    SERVER,
    CLIENT,
    BOTH
  }

  final String name;
  final String ca;
  final Usage usage;
  String commonName;
  Signer signer;
  Set<String> organization = Set.of();
  Set<String> dnsNames = Set.of();
  Set<String> ipAddresses = Set.of();
  @Nullable Duration validity;
  @Nullable Integer renewAfterPercent;
  boolean publishesCa = true;
  boolean chainsCa;
  boolean persist;

  private CertificateSpec(String name, String ca, Usage usage) {
    this.name = Arguments.name(name, 63);
    this.ca = ca;
    this.usage = usage;
    this.commonName = name;
    this.signer = usage == Usage.CLIENT ? Signer.CURRENT : Signer.OLD;
  }

  /**
   * Returns a server's certificate, valid for ten years and signed by the CA of this configured
   * name.
   */
  public static CertificateSpec server(String name, String ca) {
    return new CertificateSpec(name, ca, Usage.SERVER);
  }

  /**
   * Returns a client's certificate, valid for ten years and signed by the CA of this configured
   * name.
   */
  public static CertificateSpec client(String name, String ca) {
    return new CertificateSpec(name, ca, Usage.CLIENT);
  }

  /**
   * Returns a certificate for a server that is a client too. It is signed like a server's
   * certificate.
   */
  public static CertificateSpec serverAndClient(String name, String ca) {
    return new CertificateSpec(name, ca, Usage.BOTH);
  }

  /** Returns the configured name, with which the name of its Secret begins. */
  public String name() {
    return name;
  }

  /** Returns the configured name of the CA that signs it. */
  public String ca() {
    return ca;
  }

  /** Sets the common name of the subject. By default it is the configured name. */
  public CertificateSpec commonName(String subject) {
    checkArgument(!subject.isEmpty(), "%s: the common name is empty", name);
    return copyWith(copy -> copy.commonName = subject);
  }

  /** Sets the organizations of the subject, which Kubernetes reads as groups. */
  public CertificateSpec organization(List<String> names) {
    return copyWith(copy -> copy.organization = ImmutableSortedSet.copyOf(names));
  }

  /** Sets the host names that it is valid for. */
  public CertificateSpec dnsNames(List<String> hosts) {
    for (String host : hosts) {
      checkArgument(
          DNS_NAME.matcher(host).matches(), "%s: \"%s\" is no DNS name in ASCII", name, host);
    }
    return copyWith(copy -> copy.dnsNames = ImmutableSortedSet.copyOf(hosts));
  }

  /** Sets the DNS names to the four that a Service has inside its cluster. */
  public CertificateSpec dnsNamesOfService(String service, String namespace) {
    String qualified = service + "." + namespace;
    return dnsNames(
        List.of(service, qualified, qualified + ".svc", qualified + ".svc.cluster.local"));
  }

  /** Sets the IPv4 and IPv6 addresses that it is valid for. */
  public CertificateSpec ipAddresses(List<String> addresses) {
    for (String address : addresses) {
      checkArgument(
          !address.contains("%") && InetAddresses.isInetAddress(address),
          "%s: \"%s\" is no IP address",
          name,
          address);
    }
    List<String> canonical =
        addresses.stream().map(InetAddresses::forString).map(InetAddresses::toAddrString).toList();
    return copyWith(copy -> copy.ipAddresses = ImmutableSortedSet.copyOf(canonical));
  }

  /** Sets how long the certificate is valid: from 11 days to 100 years. */
  public CertificateSpec validity(Duration life) {
    return copyWith(copy -> copy.validity = Arguments.validity(name, life));
  }

  /** Sets the share of its life after which it is renewed, in place of 80. */
  public CertificateSpec renewAfterPercent(int percent) {
    checkArgument(
        percent > 0 && percent <= 100, "%s: %s is no percentage from 1 to 100", name, percent);
    return copyWith(copy -> copy.renewAfterPercent = percent);
  }

  /** Sets which CA signs during a rotation. */
  public CertificateSpec signedBy(Signer which) {
    return copyWith(copy -> copy.signer = which);
  }

  /** Leaves the signer's {@code ca.crt} out of the Secret. */
  public CertificateSpec withoutCaCertificate() {
    return copyWith(copy -> copy.publishesCa = false);
  }

  /** Lets the signer's certificate follow a server's own in {@code tls.crt}. */
  public CertificateSpec withCaInChain() {
    checkState(usage == Usage.SERVER, "%s: only a server's chain can include the CA", name);
    return copyWith(copy -> copy.chainsCa = true);
  }

  /**
   * Sets whether gardenlet carries the Secret along in a migration. By default it is issued again.
   */
  public CertificateSpec persist(boolean carried) {
    return copyWith(copy -> copy.persist = carried);
  }
}
