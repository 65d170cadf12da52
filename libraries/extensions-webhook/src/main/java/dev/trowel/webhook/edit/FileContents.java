package dev.trowel.webhook.edit;

import com.google.common.base.Utf8;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.kinds.OperatingSystemConfig.Content;
import dev.trowel.kinds.OperatingSystemConfig.File;
import dev.trowel.kinds.OperatingSystemConfig.Inline;

/**
 * The content of an OperatingSystemConfig's files, which is plain text or base64. {@link Inline}
 * and {@link File} read and write UTF-8 text without this module.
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
    Content content = new Content(encode(text, BASE64), null, null, null);
    return new File(path, permissions, content, null);
  }

  /**
   * Bytes as content. Those that are not UTF-8 become base64, since plain content would lose them.
   *
   * @throws ExtensionException if the encoding is unknown
   */
  public static Inline encode(byte[] bytes, String encoding) {
    boolean wouldLoseBytes = encoding.equals(PLAIN) && !Utf8.isWellFormed(bytes);
    return Inline.of(bytes, wouldLoseBytes ? BASE64 : encoding);
  }

  /** Text as content, which is the reverse of {@link #text}. */
  public static Inline encode(String text, String encoding) {
    return encode(LosslessText.encode(text), encoding);
  }

  /**
   * The bytes of some content. Base64 needs its padding, and may have line breaks.
   *
   * @throws ExtensionException if the encoding is unknown, or the data does not fit it
   */
  public static byte[] decode(Inline content) {
    return content.bytes();
  }

  /**
   * The result of {@link #decode}, read as UTF-8. A byte that is not UTF-8 becomes a placeholder,
   * which {@link #file} and {@link #encode(String, String)} turn back into that byte.
   */
  public static String text(Inline content) {
    return LosslessText.decode(decode(content));
  }
}
