package dev.trowel.webhook.internal.https;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.primitives.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One request and its response in HTTP/1.1. No message of its exceptions quotes the request. */
final class Exchange {
  private static final int LONGEST_HEAD = 32 << 10;
  private static final Pattern START = Pattern.compile("([A-Z]+) (/[^ ?]*+)[^ ]*+ HTTP/1\\.([01])");
  private static final Pattern HEADER = Pattern.compile("([^\\s:]+):(.*)");
  private static final Pattern LENGTH = Pattern.compile("[0-9]{1,18}");
  private static final Pattern CHUNK = Pattern.compile("(\\p{XDigit}{1,15})(;.*)?");

  private final InputStream in;
  private final OutputStream out;
  private final int largestBody;
  private int lineBudget = LONGEST_HEAD;
  private boolean wantsNoBody;
  private boolean reusable;

  Exchange(InputStream in, OutputStream out, int largestBody) {
    this.in = in;
    this.out = out;
    this.largestBody = largestBody;
  }

  /**
   * Reads the request.
   *
   * @throws ProtocolException if it is malformed
   */
  Request read(InetAddress remote) throws IOException {
    Matcher start = match(START, line(), "the request line");
    wantsNoBody = start.group(1).equals("HEAD");
    Map<String, String> headers = headers();
    byte[] body = body(headers);
    reusable =
        body != null
            && start.group(3).equals("1")
            && !headers.getOrDefault("connection", "").contains("close");
    String mediaType = headers.getOrDefault("content-type", "").replaceFirst(";.*", "").strip();
    return new Request(remote, start.group(2), mediaType, body);
  }

  /** Sends the response, and returns whether another request may follow. */
  boolean respond(Response response, boolean last) throws IOException {
    boolean keep = reusable && !last;
    byte[] body = response.body().getBytes(UTF_8);
    String head =
        "HTTP/1.1 %s %s\r\nContent-Type: %s\r\nContent-Length: %s\r\nConnection: %s\r\n\r\n"
            .formatted(
                response.status(),
                response.status() == 200 ? "OK" : "Error",
                response.contentType(),
                body.length,
                keep ? "keep-alive" : "close");
    out.write(Bytes.concat(head.getBytes(ISO_8859_1), wantsNoBody ? new byte[0] : body));
    out.flush();
    return keep;
  }

  /** Names and values in lower case. Those of a repeated name are joined by commas. */
  private Map<String, String> headers() throws IOException {
    Map<String, String> headers = new HashMap<>();
    for (String line = line(); !line.isEmpty(); line = line()) {
      Matcher header = match(HEADER, Ascii.toLowerCase(line), "a header");
      headers.merge(header.group(1), header.group(2).strip(), (one, other) -> one + "," + other);
    }
    return headers;
  }

  /** Null if it is too large. */
  private byte @Nullable [] body(Map<String, String> headers) throws IOException {
    String encoding = headers.get("transfer-encoding");
    if (encoding != null
        && (!encoding.equals("chunked") || headers.containsKey("content-length"))) {
      throw new ProtocolException("a body must either have a length or be chunked");
    }
    long length =
        Long.parseLong(
            match(LENGTH, headers.getOrDefault("content-length", "0"), "the length").group());
    if (length > largestBody) {
      return null;
    }
    if ("100-continue".equals(headers.get("expect"))) {
      out.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1));
      out.flush();
    }
    return encoding == null ? bytes((int) length) : chunks();
  }

  private byte @Nullable [] chunks() throws IOException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    while (true) {
      lineBudget = LONGEST_HEAD;
      long size = Long.parseLong(match(CHUNK, line(), "a chunk's size").group(1), 16);
      if (size == 0) {
        var unused = headers(); // The trailers.
        return body.toByteArray();
      }
      if (size > largestBody - body.size()) {
        return null;
      }
      body.writeBytes(bytes((int) size));
      if (!line().isEmpty()) {
        throw new ProtocolException("a chunk is longer than it says");
      }
    }
  }

  /** Memory is taken as the bytes arrive, not as they are announced. */
  private byte[] bytes(int count) throws IOException {
    byte[] bytes = in.readNBytes(count);
    if (bytes.length < count) {
      throw new EOFException();
    }
    return bytes;
  }

  private String line() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException();
      }
      if (--lineBudget < 0) {
        throw new ProtocolException("the headers exceed the limit of 32 KiB");
      }
      line.append((char) next);
    }
    int end = line.length() - 1;
    return end >= 0 && line.charAt(end) == '\r' ? line.substring(0, end) : line.toString();
  }

  private static Matcher match(Pattern form, String text, String what) throws ProtocolException {
    Matcher matcher = form.matcher(text);
    if (!matcher.matches()) {
      throw new ProtocolException(what + " is malformed");
    }
    return matcher;
  }
}
