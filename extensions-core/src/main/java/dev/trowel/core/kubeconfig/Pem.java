package dev.trowel.core.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;

/** Certificates or a key in PEM, with the field that they come from. */
record Pem(Entry<?> entry, String field, String text) {
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z0-9 ]++)-----([^-]*+)-----END");

  /** The content of each block whose type ends in these words. Other text is passed over. */
  List<byte[]> blocks(String type) {
    List<byte[]> blocks;
    try {
      blocks =
          BLOCK
              .matcher(text)
              .results()
              .filter(block -> block.group(1).endsWith(type))
              .map(block -> Base64.getMimeDecoder().decode(block.group(2)))
              .toList();
    } catch (IllegalArgumentException e) {
      throw refusal("its PEM is damaged");
    }
    entry.check(!blocks.isEmpty(), field, "it holds no unencrypted " + type + " in PEM");
    return blocks;
  }

  List<X509Certificate> certificates() {
    List<X509Certificate> certificates = new ArrayList<>();
    for (byte[] block : blocks("CERTIFICATE")) {
      try {
        certificates.add(
            (X509Certificate)
                CertificateFactory.getInstance("X.509")
                    .generateCertificate(new ByteArrayInputStream(block)));
      } catch (CertificateException e) {
        throw refusal("it holds a damaged certificate");
      }
    }
    return certificates;
  }

  String base64() {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  IllegalArgumentException refusal(String reason) {
    return entry.refusal(field, reason);
  }

  @Override
  public String toString() {
    return field;
  }
}
