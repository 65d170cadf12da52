package dev.trowel.core.internal.json;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** Cuts a stream of JSON into values as they arrive, so that no more than one is in memory. */
public final class JsonStream {
  /** Ten times what a server can store. */
  private static final int MAX_VALUE_BYTES = 16 << 20;

  private final InputStream input;
  private byte[] buffer = new byte[8192];
  private int start;
  private int end;

  /** Reads from this stream, and does not close it. */
  public JsonStream(InputStream input) {
    this.input = input;
  }

  /** Whether anything follows. It waits until that is known. */
  public boolean hasNext() throws IOException {
    while (start < end || fill()) {
      if (!ValueEnd.isGap(buffer[start])) {
        return true;
      }
      start++;
    }
    return false;
  }

  /** Steps over a bracket if that is what follows. */
  public boolean skip(char bracket) throws IOException {
    requireNext();
    boolean found = buffer[start] == bracket;
    start += found ? 1 : 0;
    return found;
  }

  /** The next value, or the next name in an object. */
  @CanIgnoreReturnValue
  public RawJson next() throws IOException {
    requireNext();
    ValueEnd value = new ValueEnd();
    int stop = value.find(buffer, start, end);
    while (stop < 0) {
      int scanned = end - start;
      if (!fill()) {
        throw new EOFException("the answer breaks off");
      }
      stop = value.find(buffer, start + scanned, end);
    }
    if (stop == start) {
      throw new IOException("the answer is not JSON");
    }
    RawJson json = RawJson.of(Arrays.copyOfRange(buffer, start, stop));
    start = stop;
    return json;
  }

  private void requireNext() throws IOException {
    if (!hasNext()) {
      throw new EOFException("the answer breaks off");
    }
  }

  private boolean fill() throws IOException {
    if (start > 0) {
      System.arraycopy(buffer, start, buffer, 0, end - start);
      end -= start;
      start = 0;
    } else if (end == MAX_VALUE_BYTES) {
      throw new IOException("the answer holds an object above " + (end >> 20) + " MiB");
    } else if (end == buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * end);
    }
    int count = input.read(buffer, end, buffer.length - end);
    end += Math.max(count, 0);
    return count >= 0;
  }
}
