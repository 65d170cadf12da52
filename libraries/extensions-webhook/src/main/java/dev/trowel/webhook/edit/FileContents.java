package dev.trowel.webhook.edit;

import dev.trowel.core.error.ExtensionException;
import dev.trowel.kinds.OperatingSystemConfig.File;
import dev.trowel.kinds.OperatingSystemConfig.Inline;

/**
 * The content of an OperatingSystemConfig's files, which is plain text or base64. {@link Inline}
 * and {@link File} do the same without this module.
 */
public final class FileContents {
  /** The encoding of plain text. */
  public static final String PLAIN = "";

  /** The encoding of standard base64. */
  public static final String BASE64 = "b64";

  private FileContents() {}

  /**
   * A file with this text, in base64.
   *
   * @param permissions such as {@code 0644}
   */
  public static File file(String path, int permissions, String text) {
    return File.of(path, permissions, text);
  }

  /**
   * Bytes as content. Plain content must be UTF-8 to stay intact.
   *
   * @throws ExtensionException if the encoding is unknown
   */
  public static Inline encode(byte[] bytes, String encoding) {
    return Inline.of(bytes, encoding);
  }

  /**
   * The bytes of some content. Base64 needs its padding, and may have line breaks.
   *
   * @throws ExtensionException if the encoding is unknown, or the data does not fit it
   */
  public static byte[] decode(Inline content) {
    return content.bytes();
  }

  /** The result of {@link #decode}, read as UTF-8. */
  public static String text(Inline content) {
    return content.text();
  }
}
