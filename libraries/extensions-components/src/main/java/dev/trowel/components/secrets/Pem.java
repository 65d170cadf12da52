package dev.trowel.components.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.security.GeneralSecurityException;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;
import org.bouncycastle.openssl.jcajce.JcaPEMWriter;

/** Reads and writes PEM. A parser's complaints are dropped, because they may quote a key. */
final class Pem {
  private Pem() {}

  /** The certificates of a text, or none if any part of it is damaged. */
  static List<X509Certificate> certificates(byte[] pem) {
    try (PEMParser parser = parser(pem)) {
      List<X509Certificate> all = new ArrayList<>();
      for (Object next = parser.readObject(); next != null; next = parser.readObject()) {
        if (next instanceof X509CertificateHolder holder) {
          all.add(new JcaX509CertificateConverter().getCertificate(holder));
        }
      }
      return List.copyOf(all);
    } catch (IOException | GeneralSecurityException | RuntimeException e) {
      return List.of();
    }
  }

  /** The key of a text in PKCS#1 or PKCS#8. */
  static Optional<PrivateKey> privateKey(byte[] pem) {
    try (PEMParser parser = parser(pem)) {
      Object first = parser.readObject();
      Object key = first instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : first;
      return key instanceof PrivateKeyInfo info
          ? Optional.of(new JcaPEMKeyConverter().getPrivateKey(info))
          : Optional.empty();
    } catch (IOException | RuntimeException e) {
      return Optional.empty();
    }
  }

  /** Writes a certificate, or an RSA key in PKCS#1. */
  static byte[] write(Object certificateOrKey) throws IOException {
    StringWriter text = new StringWriter();
    try (JcaPEMWriter writer = new JcaPEMWriter(text)) {
      writer.writeObject(certificateOrKey);
    }
    return text.toString().getBytes(UTF_8);
  }

  /** One text after the other. Each may have been saved with a BOM or without a last newline. */
  static byte[] join(List<byte[]> pems) {
    return pems.stream()
        .map(Pem::text)
        .map(text -> text.endsWith("\n") ? text : text + "\n")
        .collect(joining())
        .getBytes(UTF_8);
  }

  private static PEMParser parser(byte[] pem) {
    return new PEMParser(new StringReader(text(pem)));
  }

  private static String text(byte[] pem) {
    return new String(pem, UTF_8).replace("\uFEFF", "");
  }
}
