package dev.trowel.components.secrets;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.TWO;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.security.KeyPair;
import java.security.Signature;
import java.security.interfaces.RSAPrivateCrtKey;
import org.junit.jupiter.api.Test;

class RsaKeysTest {
  private static final KeyPair PAIR = RsaKeys.generate();
  private static final RSAPrivateCrtKey KEY = (RSAPrivateCrtKey) PAIR.getPrivate();

  @Test
  void aKeyHasTheFullLengthAndTwoPrimes() {
    assertThat(KEY.getModulus().bitLength()).isEqualTo(3072);
    assertThat(KEY.getPublicExponent()).isEqualTo(65537);
    assertThat(KEY.getPrimeP().multiply(KEY.getPrimeQ())).isEqualTo(KEY.getModulus());
    assertThat(KEY.getPrimeP().isProbablePrime(100)).isTrue();
    assertThat(KEY.getPrimeQ().isProbablePrime(100)).isTrue();
  }

  @Test
  void itSignsByItsPrimesAndByItsExponent() throws Exception {
    Signature rsa = Signature.getInstance("SHA256withRSA");
    rsa.initSign(KEY);
    byte[] signature = rsa.sign();
    rsa.initVerify(PAIR.getPublic());

    assertThat(rsa.verify(signature)).isTrue();
    BigInteger signed = TWO.modPow(KEY.getPrivateExponent(), KEY.getModulus());
    assertThat(signed.modPow(KEY.getPublicExponent(), KEY.getModulus())).isEqualTo(TWO);
  }

  @Test
  void factorsThatGiveAWeakOrUselessKeyAreRefused() {
    BigInteger p = KEY.getPrimeP();
    BigInteger q = KEY.getPrimeQ();
    BigInteger oneMoreThanAMultiple = q.subtract(q.mod(KEY.getPublicExponent())).add(ONE);

    assertThat(RsaKeys.of(p, q)).isPresent();
    assertThat(RsaKeys.of(p, p.add(TWO.pow(1400)))).as("too close").isEmpty();
    assertThat(RsaKeys.of(p, q.shiftRight(1))).as("too short").isEmpty();
    assertThat(RsaKeys.of(p, oneMoreThanAMultiple)).as("no inverse of the exponent").isEmpty();
  }
}
