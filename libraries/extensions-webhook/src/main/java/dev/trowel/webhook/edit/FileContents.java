package dev.trowel.webhook.edit;

import dev.trowel.kinds.OperatingSystemConfig.File;
import dev.trowel.kinds.OperatingSystemConfig.Inline;

/** The content of an OperatingSystemConfig's files, which is plain text or base64. */
public final class FileContents {
  /** The encoding of plain text. */
  public static final String PLAIN = "";

  /** The encoding of standard base64. */
  public static final String BASE64 = "b64";

  private FileContents() {}

  /** See {@link File#of}. */
  public static File file(String path, int permissions, String text) {
    return File.of(path, permissions, text);
  }

  /** See {@link Inline#of(byte[], String)}. */
  public static Inline encode(byte[] bytes, String encoding) {
    return Inline.of(bytes, encoding);
  }

  /** See {@link Inline#of(String, String)}. */
  public static Inline encode(String text, String encoding) {
    return Inline.of(text, encoding);
  }

  /** See {@link Inline#bytes}. */
  public static byte[] decode(Inline content) {
    return content.bytes();
  }

  /** See {@link Inline#text}. */
  public static String text(Inline content) {
    return content.text();
  }
}
