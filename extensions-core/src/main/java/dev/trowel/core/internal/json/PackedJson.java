package dev.trowel.core.internal.json;

import com.google.common.collect.MapMaker;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.ByteArrayOutputStream;
import java.lang.ref.WeakReference;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.zip.CRC32;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/**
 * A large value that is seldom read, held as compressed pieces. Thread-safe.
 *
 * <p>The content decides where a piece ends, so values that differ in a few places have all other
 * pieces in common, and a piece is held once however many values have it.
 */
public final class PackedJson {
  private static final int SHORTEST_PIECE = 8 << 10;
  private static final int LONGEST_PIECE = 64 << 10;

  /** One position in 8,192 has a hash that starts with so many zeros. */
  private static final int ZEROS_AT_A_CUT = 13;

  private static final long[] HASH_OF_BYTE = new Random(0).longs(256).toArray();

  /** By checksum and length. */
  private static final Map<Long, Piece> SHARED = new MapMaker().weakValues().makeMap();

  private final List<Piece> pieces;
  private final int length;
  private final String path;

  /** Saves unpacking for each read of one reconcile. */
  private volatile WeakReference<@Nullable RawJson> unpacked = new WeakReference<>(null);

  /** Packs a value, and keeps nothing of its array. */
  public PackedJson(RawJson json) {
    ByteBuffer bytes = json.view().slice();
    List<Piece> all = new ArrayList<>();
    byte[] scratch = new byte[Math.min(LONGEST_PIECE, bytes.remaining())];
    for (int start = 0; start < bytes.limit(); ) {
      int end =
          start
              + cut(
                  bytes.array(),
                  bytes.arrayOffset() + start,
                  Math.min(bytes.limit() - start, LONGEST_PIECE));
      all.add(shared(bytes.slice(start, end - start), scratch));
      start = end;
    }
    pieces = List.copyOf(all);
    length = bytes.remaining();
    path = json.path();
  }

  /** The value as it was. */
  public RawJson unpack() {
    RawJson json = unpacked.get();
    if (json == null) {
      ByteBuffer bytes = ByteBuffer.allocate(length);
      pieces.forEach(piece -> piece.inflateInto(bytes));
      json = RawJson.of(bytes.array()).named(path);
      unpacked = new WeakReference<>(json);
    }
    return json;
  }

  List<Piece> pieces() {
    return pieces;
  }

  /** The length of the next piece. The hash covers 64 bytes, since older ones are shifted out. */
  private static int cut(byte[] bytes, int start, int longest) {
    long hash = 0;
    for (int count = SHORTEST_PIECE - Long.SIZE; count < longest; count++) {
      hash = (hash << 1) + HASH_OF_BYTE[bytes[start + count] & 0xff];
      if (hash >>> (Long.SIZE - ZEROS_AT_A_CUT) == 0 && count >= SHORTEST_PIECE) {
        return count;
      }
    }
    return longest;
  }

  private static Piece shared(ByteBuffer bytes, byte[] scratch) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes.duplicate());
    long key = checksum.getValue() << Integer.SIZE | bytes.remaining();
    Piece known = SHARED.get(key);
    // Shoot owners write parts of profiles, and could choose text with another's checksum.
    if (known != null && known.inflateInto(ByteBuffer.wrap(scratch)).flip().equals(bytes)) {
      return known;
    }
    Piece piece = new Piece(bytes, scratch);
    SHARED.putIfAbsent(key, piece);
    return piece;
  }

  static final class Piece {
    final byte[] deflated;

    private Piece(ByteBuffer bytes, byte[] scratch) {
      ByteArrayOutputStream output = new ByteArrayOutputStream();
      Deflater deflater = new Deflater(Deflater.BEST_SPEED, true);
      deflater.setInput(bytes);
      deflater.finish();
      while (!deflater.finished()) {
        output.write(scratch, 0, deflater.deflate(scratch));
      }
      deflater.end();
      deflated = output.toByteArray();
    }

    @CanIgnoreReturnValue
    private ByteBuffer inflateInto(ByteBuffer target) {
      Inflater inflater = new Inflater(true);
      try {
        inflater.setInput(deflated);
        inflater.inflate(target);
        return target;
      } catch (DataFormatException e) {
        throw new AssertionError("what was deflated here does not inflate", e);
      } finally {
        inflater.end();
      }
    }
  }
}
