package dev.trowel.core.kubeconfig;

import com.google.common.primitives.Bytes;
import io.fabric8.kubernetes.client.Config;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.Principal;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.X509ExtendedKeyManager;
import org.jspecify.annotations.Nullable;

/**
 * A certificate with its RSA, ECDSA or Ed25519 key. It is offered to any server that asks: the
 * JDK's own key manager holds it back from one that lists other issuers, and goes on anonymously.
 */
final class ClientCertificate extends X509ExtendedKeyManager {
  private static final String ALIAS = "client";
  private static final Map<String, String> SIGNATURES =
      Map.of("RSA", "SHA256withRSA", "EC", "SHA256withECDSA", "EdDSA", "EdDSA");

  private final List<X509Certificate> chain;
  private final PrivateKey key;
  private final Pem certificatePem;
  private final Pem keyPem;

  ClientCertificate(Pem certificatePem, Pem keyPem) {
    this.certificatePem = certificatePem;
    this.keyPem = keyPem;
    chain = certificatePem.certificates();
    PublicKey certified = chain.get(0).getPublicKey();
    try {
      key = decode(keyPem.blocks("PRIVATE KEY").get(0), certified);
      keyPem
          .entry()
          .check(match(key, certified), keyPem.field(), "it is not the key of the certificate");
    } catch (GeneralSecurityException e) {
      throw keyPem.refusal(
          "it is not an unencrypted "
              + certified.getAlgorithm()
              + " key that fits the certificate");
    }
  }

  List<X509Certificate> chain() {
    return chain;
  }

  void describeIn(Config config) {
    config.setClientCertData(certificatePem.base64());
    config.setClientKeyData(keyPem.base64());
    config.setClientKeyAlgo(key.getAlgorithm());
  }

  private static PrivateKey decode(byte[] encoded, PublicKey certified)
      throws GeneralSecurityException {
    KeyFactory keys = KeyFactory.getInstance(certified.getAlgorithm());
    try {
      return keys.generatePrivate(new PKCS8EncodedKeySpec(encoded));
    } catch (InvalidKeySpecException notPkcs8) {
      // PKCS#8 is a version, an algorithm, and a PKCS#1 or SEC 1 key. The algorithm, with its
      // curve, is the first element of the public key.
      byte[] info = certified.getEncoded();
      int start = 2 + (info[1] < 0 ? info[1] & 0x7f : 0);
      byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + info[start + 1]);
      byte[] version = {0x02, 1, 0};
      return keys.generatePrivate(
          new PKCS8EncodedKeySpec(der(0x30, Bytes.concat(version, algorithm, der(0x04, encoded)))));
    }
  }

  private static byte[] der(int tag, byte[] content) {
    int size = content.length;
    byte[] length =
        size < 0x80
            ? new byte[] {(byte) size}
            : size < 0x100
                ? new byte[] {(byte) 0x81, (byte) size}
                : new byte[] {(byte) 0x82, (byte) (size >> 8), (byte) size};
    return Bytes.concat(new byte[] {(byte) tag}, length, content);
  }

  private static boolean match(PrivateKey key, PublicKey certified)
      throws GeneralSecurityException {
    Signature signature =
        Signature.getInstance(SIGNATURES.getOrDefault(key.getAlgorithm(), "unsupported"));
    signature.initSign(key);
    signature.update((byte) 0);
    byte[] signed = signature.sign();
    signature.initVerify(certified);
    signature.update((byte) 0);
    return signature.verify(signed);
  }

  @Override
  public String chooseEngineClientAlias(String[] types, Principal[] issuers, SSLEngine engine) {
    return ALIAS;
  }

  @Override
  public String chooseClientAlias(String[] types, Principal[] issuers, Socket socket) {
    return ALIAS;
  }

  @Override
  public String[] getClientAliases(String type, Principal[] issuers) {
    return new String[] {ALIAS};
  }

  @Override
  public X509Certificate[] getCertificateChain(String alias) {
    return chain.toArray(X509Certificate[]::new);
  }

  @Override
  public PrivateKey getPrivateKey(String alias) {
    return key;
  }

  @Override
  public @Nullable String chooseServerAlias(String type, Principal[] issuers, Socket socket) {
    return null;
  }

  @Override
  public String[] getServerAliases(String type, Principal[] issuers) {
    return new String[0];
  }
}
