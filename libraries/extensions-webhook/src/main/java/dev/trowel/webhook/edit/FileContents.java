package dev.trowel.webhook.edit;

import dev.trowel.kinds.OperatingSystemConfig.File;
import dev.trowel.kinds.OperatingSystemConfig.Inline;

/**
 * Encodes and decodes the content of an OperatingSystemConfig's files, which is plain text or
 * base64.
 */
public final class FileContents {
  /** The encoding of plain text. */
  public static final String PLAIN = "";

  /** The encoding of standard base64. */
  public static final String BASE64 = "b64";

  private FileContents() {}

  /** Returns a file with this text; see {@link File#of}. */
  public static File file(String path, int permissions, String text) {
    return File.of(path, permissions, text);
  }

  /** Encodes bytes; see {@link Inline#of(byte[], String)}. */
  public static Inline encode(byte[] bytes, String encoding) {
    return Inline.of(bytes, encoding);
  }

  /** Encodes text; see {@link Inline#of(String, String)}. */
  public static Inline encode(String text, String encoding) {
    return Inline.of(text, encoding);
  }

  /** Decodes content to bytes; see {@link Inline#bytes}. */
  public static byte[] decode(Inline content) {
    return content.bytes();
  }

  /** Decodes content to text; see {@link Inline#text}. */
  public static String text(Inline content) {
    return content.text();
  }
}
