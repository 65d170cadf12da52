package dev.trowel.core.internal.shared.manifest;

import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import org.snakeyaml.engine.v2.api.YamlUnicodeReader;

/**
 * The characters of one input, which parsers read in turn. It ends input that is too large before a
 * parser has gathered it. How the bytes arrive, from a file or in pieces from a pipe, has no effect
 * on what a read returns.
 */
final class Text extends Reader {
  static final long MAX_FILE_BYTES = 1L << 30;
  static final long MAX_OBJECT_BYTES = 16L << 20;

  private static final char BYTE_ORDER_MARK = '\uFEFF';
  private static final int SMALLEST_READ = 512;

  private final String source;
  private final Reader decoder;
  private final char[] piece = new char[8192];
  private final StringBuilder held = new StringBuilder();
  private int next;
  private char previous = '\n';
  private boolean ended;
  private long fileBytes;
  private long objectBytes;

  Text(String source, InputStream input) {
    this.source = source;
    decoder = new YamlUnicodeReader(input);
  }

  static BadManifestException tooLarge(String source) {
    return new BadManifestException(
        source, "exceeds the limit of 1 GiB for a file, or of 16 MiB for one object in it");
  }

  /** What is read from now on counts towards the size of another object. */
  void objectEnded() {
    objectBytes = 0;
  }

  /** Takes back the end of the last read, which lies beyond a document. */
  void documentEnded(int unusedCharacters) {
    next -= unusedCharacters;
    objectEnded();
    // A file that was appended to one with no final line break.
    if (next < held.length() && held.charAt(next) == BYTE_ORDER_MARK) {
      next++;
    }
  }

  /** How many characters are left, counting no further than to a limit. */
  int remaining(int limit) throws IOException {
    while (held.length() - next < limit && !ended) {
      held.delete(0, next);
      next = 0;
      decodePiece();
    }
    return Math.min(limit, held.length() - next);
  }

  /** Copies characters from some distance ahead, without using them up. Returns -1 at the end. */
  int peek(int distance, char[] target, int offset, int length) throws IOException {
    int count = remaining(distance + length) - distance;
    if (count <= 0) {
      return -1;
    }
    held.getChars(next + distance, next + distance + count, target, offset);
    return count;
  }

  @Override
  public int read(char[] target, int offset, int length) throws IOException {
    long allowed = MAX_OBJECT_BYTES - objectBytes;
    // Reads grow with the object, so that little of what follows it is read and counted with it.
    long size = Math.max(SMALLEST_READ, Math.min(objectBytes, allowed));
    int count = peek(0, target, offset, (int) Math.min(length, size));
    if (count < 0) {
      return count;
    }
    if (allowed < 0) {
      throw tooLarge(source);
    }
    // The YAML parser fails on half a pair at the end of its buffer.
    if (count > 1 && Character.isHighSurrogate(target[offset + count - 1])) {
      count--;
    }
    for (int i = 0; i < count; i++) {
      objectBytes += bytesInUtf8(target[offset + i]);
    }
    next += count;
    return count;
  }

  /** Leaves the stream open, since it is the caller's. */
  @Override
  public void close() {}

  /** Drops a byte order mark at the start of a line, where joining two files leaves one. */
  private void decodePiece() throws IOException {
    int count = decoder.read(piece);
    ended = count < 0;
    int kept = 0;
    for (int i = 0; i < count; i++) {
      char character = piece[i];
      fileBytes += bytesInUtf8(character);
      if (character != BYTE_ORDER_MARK || (previous != '\n' && previous != '\r')) {
        piece[kept++] = character;
        previous = character;
      }
    }
    if (fileBytes > MAX_FILE_BYTES) {
      throw tooLarge(source);
    }
    held.append(piece, 0, kept);
  }

  private static int bytesInUtf8(char character) {
    return character < 0x80 ? 1 : character < 0x800 || Character.isSurrogate(character) ? 2 : 3;
  }
}
