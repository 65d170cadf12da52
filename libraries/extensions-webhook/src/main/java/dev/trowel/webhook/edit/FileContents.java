package dev.trowel.webhook.edit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.kinds.OperatingSystemConfig.Content;
import dev.trowel.kinds.OperatingSystemConfig.File;
import dev.trowel.kinds.OperatingSystemConfig.Inline;
import java.util.Base64;

/** The content of an OperatingSystemConfig's files, which is plain text or base64. */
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
    Content content = new Content(encode(text.getBytes(UTF_8), BASE64), null, null, null);
    return new File(path, permissions, content, null);
  }

  /**
   * Bytes as content. Plain content must be UTF-8 to stay intact.
   *
   * @throws ExtensionException if the encoding is unknown
   */
  public static Inline encode(byte[] bytes, String encoding) {
    return new Inline(
        encoding,
        isPlain(encoding) ? new String(bytes, UTF_8) : Base64.getEncoder().encodeToString(bytes));
  }

  /**
   * The bytes of some content. Base64 needs its padding, and may have line breaks.
   *
   * @throws ExtensionException if the encoding is unknown, or the data does not fit it
   */
  public static byte[] decode(Inline content) {
    if (isPlain(content.encoding())) {
      return content.data().getBytes(UTF_8);
    }
    String data = CharMatcher.anyOf("\r\n").removeFrom(content.data());
    if (data.length() % 4 != 0) {
      throw notBase64();
    }
    try {
      return Base64.getDecoder().decode(data);
    } catch (IllegalArgumentException e) {
      throw notBase64();
    }
  }

  /** The result of {@link #decode}, read as UTF-8. */
  public static String text(Inline content) {
    return new String(decode(content), UTF_8);
  }

  private static boolean isPlain(String encoding) {
    if (!encoding.equals(PLAIN) && !encoding.equals(BASE64)) {
      throw new ExtensionException("the encoding must be empty or \"b64\"");
    }
    return encoding.equals(PLAIN);
  }

  private static ExtensionException notBase64() {
    return new ExtensionException("the data is not padded standard base64");
  }
}
