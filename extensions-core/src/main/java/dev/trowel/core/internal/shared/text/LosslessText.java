package dev.trowel.core.internal.shared.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;

/**
 * Reads any bytes as UTF-8, and gets the same bytes back. A byte that is not part of a character
 * becomes a lone surrogate, which no valid text has.
 */
public final class LosslessText {
  private static final int SURROGATES = 0xdc00;

  private LosslessText() {}

  public static String decode(byte[] bytes) {
    CharsetDecoder decoder = UTF_8.newDecoder();
    ByteBuffer input = ByteBuffer.wrap(bytes);
    CharBuffer text = CharBuffer.allocate(bytes.length);
    while (decoder.decode(input, text, true).isError()) {
      text.put((char) (SURROGATES + Byte.toUnsignedInt(input.get())));
    }
    return text.flip().toString();
  }

  /** The reverse of {@link #decode}. */
  public static byte[] encode(String text) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream(text.length());
    text.codePoints()
        .forEach(
            character -> {
              if (character >= SURROGATES + 0x80 && character <= SURROGATES + 0xff) {
                bytes.write(character - SURROGATES);
              } else {
                bytes.writeBytes(Character.toString(character).getBytes(UTF_8));
              }
            });
    return bytes.toByteArray();
  }
}
