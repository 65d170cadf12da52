package dev.trowel.components.secrets;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.stream.Collectors.toSet;

import dev.trowel.core.error.ExtensionException;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.security.interfaces.RSAKey;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.bouncycastle.asn1.ASN1ObjectIdentifier;
import org.bouncycastle.asn1.ASN1String;
import org.bouncycastle.asn1.DERUTF8String;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x500.X500NameBuilder;
import org.bouncycastle.asn1.x500.style.BCStyle;
import org.bouncycastle.asn1.x509.AuthorityKeyIdentifier;
import org.bouncycastle.asn1.x509.BasicConstraints;
import org.bouncycastle.asn1.x509.ExtendedKeyUsage;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.Extensions;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.asn1.x509.KeyPurposeId;
import org.bouncycastle.asn1.x509.KeyUsage;
import org.bouncycastle.asn1.x509.SubjectKeyIdentifier;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.X509v3CertificateBuilder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509ExtensionUtils;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.jspecify.annotations.Nullable;

/** Makes the data of new Secrets, and recognizes a certificate that is as it would make it. */
final class Issuer {
  private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);
  private static final int LEAF_USAGE = KeyUsage.digitalSignature | KeyUsage.keyEncipherment;
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Supplier<KeyPair> keys;
  private final Instant now;

  Issuer(Supplier<KeyPair> keys, Instant now) {
    this.keys = keys;
    this.now = now;
  }

  Map<String, byte[]> ca(CaSpec spec, String secretName) {
    KeyPair pair = keys.get();
    X500Name subject = subject(secretName, spec.organization);
    try {
      X509v3CertificateBuilder draft =
          draft(subject, subject, pair.getPublic(), spec.validity)
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(true))
              .addExtension(
                  Extension.keyUsage,
                  true,
                  new KeyUsage(LEAF_USAGE | KeyUsage.keyCertSign | KeyUsage.cRLSign))
              .addExtension(
                  Extension.subjectKeyIdentifier,
                  false,
                  new JcaX509ExtensionUtils().createSubjectKeyIdentifier(pair.getPublic()));
      return Map.of(
          KeyedChain.CA_CERTIFICATE, sign(draft, pair.getPrivate()),
          KeyedChain.CA_KEY, Pem.write(pair.getPrivate()));
    } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
      throw new ExtensionException("cannot issue the CA " + spec.name, e);
    }
  }

  Map<String, byte[]> certificate(CertificateSpec spec, KeyedChain signer) {
    KeyPair pair = keys.get();
    try {
      X509CertificateHolder ca = new JcaX509CertificateHolder(signer.certificate());
      X509v3CertificateBuilder draft =
          draft(
                  ca.getSubject(),
                  subject(spec.commonName, spec.organization),
                  pair.getPublic(),
                  spec.validity)
              .addExtension(Extension.basicConstraints, true, new BasicConstraints(false))
              .addExtension(Extension.keyUsage, true, new KeyUsage(LEAF_USAGE))
              .addExtension(
                  Extension.extendedKeyUsage,
                  false,
                  new ExtendedKeyUsage(purposes(spec).toArray(KeyPurposeId[]::new)));
      SubjectKeyIdentifier caKey = SubjectKeyIdentifier.fromExtensions(ca.getExtensions());
      if (caKey != null) {
        draft.addExtension(
            Extension.authorityKeyIdentifier,
            false,
            new AuthorityKeyIdentifier(caKey.getKeyIdentifier()));
      }
      GeneralName[] hosts = hosts(spec).toArray(GeneralName[]::new);
      if (hosts.length > 0) {
        draft.addExtension(Extension.subjectAlternativeName, false, new GeneralNames(hosts));
      }
      byte[] own = sign(draft, signer.key);
      byte[] caPem = signer.source.bytes(KeyedChain.CA_CERTIFICATE);
      Map<String, byte[]> data = new HashMap<>();
      data.put(KeyedChain.CERTIFICATE, spec.chainsCa ? Pem.join(List.of(own, caPem)) : own);
      data.put(KeyedChain.KEY, Pem.write(pair.getPrivate()));
      if (spec.publishesCa) {
        data.put(KeyedChain.CA_CERTIFICATE, caPem);
      }
      return data;
    } catch (IOException | GeneralSecurityException | OperatorCreationException e) {
      throw new ExtensionException("cannot issue the certificate " + spec.name, e);
    }
  }

  /** Whether a certificate that someone else has issued, such as Go, meets a spec. */
  static boolean fits(KeyedChain found, CertificateSpec spec, KeyedChain signer) {
    X509CertificateHolder certificate;
    try {
      found.certificate().verify(signer.certificate().getPublicKey());
      certificate = new JcaX509CertificateHolder(found.certificate());
    } catch (GeneralSecurityException e) {
      return false;
    }
    Extensions extensions = certificate.getExtensions();
    GeneralNames hosts = GeneralNames.fromExtensions(extensions, Extension.subjectAlternativeName);
    ExtendedKeyUsage purposes = ExtendedKeyUsage.fromExtensions(extensions);
    Duration life =
        Duration.between(
            certificate.getNotBefore().toInstant(), certificate.getNotAfter().toInstant());
    return values(certificate.getSubject(), BCStyle.CN).equals(Set.of(spec.commonName))
        && values(certificate.getSubject(), BCStyle.O).equals(spec.organization)
        && Set.copyOf(hosts == null ? List.of() : List.of(hosts.getNames()))
            .equals(Set.copyOf(hosts(spec)))
        && new KeyUsage(LEAF_USAGE).equals(KeyUsage.fromExtensions(extensions))
        && purposes != null
        && Set.copyOf(List.of(purposes.getUsages())).equals(Set.copyOf(purposes(spec)))
        && (spec.validity == null
            || life.minus(spec.validity).abs().compareTo(CLOCK_SKEW.multipliedBy(2)) <= 0)
        && found.source.data().containsKey(KeyedChain.CA_CERTIFICATE) == spec.publishesCa
        && (found.chain.size() > 1) == spec.chainsCa;
  }

  private X509v3CertificateBuilder draft(
      X500Name issuer, X500Name subject, PublicKey key, @Nullable Duration validity) {
    checkArgument(
        key instanceof RSAKey, "the supplied key is %s; Gardener needs RSA", key.getAlgorithm());
    Instant end =
        validity == null
            ? now.atOffset(ZoneOffset.UTC).plusYears(10).toInstant()
            : now.plus(validity);
    BigInteger serial = new BigInteger(127, RANDOM).add(BigInteger.ONE);
    return new JcaX509v3CertificateBuilder(
        issuer, serial, Date.from(now.minus(CLOCK_SKEW)), Date.from(end), subject, key);
  }

  private static byte[] sign(X509v3CertificateBuilder draft, PrivateKey key)
      throws IOException, OperatorCreationException {
    return Pem.write(draft.build(new JcaContentSignerBuilder("SHA256withRSA").build(key)));
  }

  // Given a String, the builder would read a leading '#' or '\' as syntax.
  private static X500Name subject(String commonName, Collection<String> organization) {
    X500NameBuilder name = new X500NameBuilder();
    organization.forEach(each -> name.addRDN(BCStyle.O, new DERUTF8String(each)));
    return name.addRDN(BCStyle.CN, new DERUTF8String(commonName)).build();
  }

  private static Set<String> values(X500Name name, ASN1ObjectIdentifier type) {
    return Stream.of(name.getRDNs(type))
        .flatMap(part -> Stream.of(part.getTypesAndValues()))
        .filter(each -> each.getType().equals(type))
        .map(each -> each.getValue() instanceof ASN1String text ? text.getString() : "")
        .collect(toSet());
  }

  private static List<GeneralName> hosts(CertificateSpec spec) {
    return Stream.concat(
            spec.dnsNames.stream().map(host -> new GeneralName(GeneralName.dNSName, host)),
            spec.ipAddresses.stream()
                .map(address -> new GeneralName(GeneralName.iPAddress, address)))
        .toList();
  }

  private static List<KeyPurposeId> purposes(CertificateSpec spec) {
    return switch (spec.usage) {
      case SERVER -> List.of(KeyPurposeId.id_kp_serverAuth);
      case CLIENT -> List.of(KeyPurposeId.id_kp_clientAuth);
      case BOTH -> List.of(KeyPurposeId.id_kp_serverAuth, KeyPurposeId.id_kp_clientAuth);
    };
  }
}
