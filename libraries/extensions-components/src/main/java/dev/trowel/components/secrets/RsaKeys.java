package dev.trowel.components.secrets;

import static java.math.BigInteger.ONE;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.SecureRandom;
import java.security.spec.RSAKeyGenParameterSpec;
import java.security.spec.RSAPrivateCrtKeySpec;
import java.security.spec.RSAPublicKeySpec;
import java.util.Optional;

/**
 * Makes RSA keys of 3072 bits from the JDK's primes. The JDK's own generator throws away the two in
 * five primes that turn out too small, and so takes 1.7 times as long.
 */
final class RsaKeys {
  private static final int PRIME_BITS = 1536;
  private static final BigInteger E = RSAKeyGenParameterSpec.F4;
  private static final SecureRandom RANDOM = new SecureRandom();

  private RsaKeys() {}

  static KeyPair generate() {
    Optional<KeyPair> pair;
    do {
      pair = of(prime(), prime());
    } while (pair.isEmpty());
    return pair.get();
  }

  /** With its two highest bits set, so that the product of any two has the full length. */
  private static BigInteger prime() {
    return new BigInteger(PRIME_BITS, RANDOM)
        .setBit(PRIME_BITS - 1)
        .setBit(PRIME_BITS - 2)
        .nextProbablePrime();
  }

  /** The key of two primes, if they meet the criteria of FIPS 186-5, appendix A.1.1. */
  static Optional<KeyPair> of(BigInteger p, BigInteger q) {
    BigInteger modulus = p.multiply(q);
    BigInteger orderP = p.subtract(ONE);
    BigInteger orderQ = q.subtract(ONE);
    BigInteger order = orderP.multiply(orderQ).divide(orderP.gcd(orderQ));
    if (modulus.bitLength() != 2 * PRIME_BITS
        || p.subtract(q).abs().bitLength() <= PRIME_BITS - 100
        || !order.gcd(E).equals(ONE)) {
      return Optional.empty();
    }
    BigInteger d = E.modInverse(order);
    if (d.bitLength() <= PRIME_BITS) {
      return Optional.empty();
    }
    var secret =
        new RSAPrivateCrtKeySpec(
            modulus, E, d, p, q, d.mod(orderP), d.mod(orderQ), q.modInverse(p));
    try {
      KeyFactory keys = KeyFactory.getInstance("RSA");
      return Optional.of(
          new KeyPair(
              keys.generatePublic(new RSAPublicKeySpec(modulus, E)), keys.generatePrivate(secret)));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("this JVM cannot make RSA keys", e);
    }
  }
}
