package dev.trowel.webhook.internal.https;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.time.Duration;
import org.apache.commons.lang3.StringUtils;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHeaders;
import org.apache.hc.core5.http.HttpStatus;
import org.apache.hc.core5.http.HttpVersion;
import org.apache.hc.core5.http.MalformedChunkCodingException;
import org.apache.hc.core5.http.MessageConstraintException;
import org.apache.hc.core5.http.Method;
import org.apache.hc.core5.http.RequestHeaderFieldsTooLargeException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** The requests and responses of one socket. No message of its exceptions quotes a request. */
final class HttpConnection {
  private static final Http1Config HEAD_LIMITS =
      Http1Config.custom().setMaxLineLength(8 << 10).setMaxHeaderCount(64).build();

  private final DefaultBHttpServerConnection http =
      new DefaultBHttpServerConnection("https", HEAD_LIMITS);
  private final InetAddress remote;
  private final int largestBody;
  private boolean wantsNoBody;
  private boolean reusable;

  HttpConnection(Socket socket, int largestBody) throws IOException {
    this.remote = socket.getInetAddress();
    this.largestBody = largestBody;
    http.bind(socket);
  }

  /** Returns whether a request has begun within the time. */
  boolean awaitRequest(Duration limit) throws IOException {
    return http.isDataAvailable(Timeout.of(limit));
  }

  /**
   * Reads a request.
   *
   * @throws ProtocolException if it is malformed
   */
  Request read() throws IOException {
    reusable = false;
    wantsNoBody = false;
    try {
      ClassicHttpRequest request = http.receiveRequestHeader();
      if (request == null) {
        throw new EOFException();
      }
      wantsNoBody = Method.HEAD.isSame(request.getMethod());
      byte[] body = bodyOf(request);
      reusable =
          body != null
              && HttpVersion.HTTP_1_1.equals(request.getVersion())
              && !header(request, HttpHeaders.CONNECTION).contains("close");
      return new Request(
          remote,
          StringUtils.substringBefore(requireNonNullElse(request.getPath(), ""), '?'),
          StringUtils.substringBefore(header(request, HttpHeaders.CONTENT_TYPE), ';').strip(),
          body);
    } catch (MessageConstraintException | RequestHeaderFieldsTooLargeException e) {
      throw new ProtocolException("the headers exceed the limit of 64 lines of 8 KiB");
    } catch (HttpException | MalformedChunkCodingException e) {
      throw new ProtocolException("the request is malformed");
    }
  }

  /** Sends the response, and returns whether another request may follow. */
  boolean respond(Response response, boolean last) throws IOException {
    boolean keep = reusable && !last;
    byte[] body = response.body().getBytes(UTF_8);
    ClassicHttpResponse message = new BasicClassicHttpResponse(response.status());
    message.setHeader(HttpHeaders.CONTENT_TYPE, response.contentType());
    message.setHeader(HttpHeaders.CONTENT_LENGTH, body.length);
    message.setHeader(HttpHeaders.CONNECTION, keep ? "keep-alive" : "close");
    message.setEntity(wantsNoBody ? null : new ByteArrayEntity(body, null));
    try {
      http.sendResponseHeader(message);
      http.sendResponseEntity(message);
    } catch (HttpException e) {
      throw new IOException(e);
    }
    http.flush();
    return keep;
  }

  /** Null if it is too large. Memory is taken as the bytes arrive, not as they are announced. */
  private byte @Nullable [] bodyOf(ClassicHttpRequest request) throws IOException, HttpException {
    http.receiveRequestEntity(request);
    HttpEntity entity = request.getEntity();
    if (entity == null) {
      return new byte[0];
    }
    if (entity.getContentLength() > largestBody) {
      return null;
    }
    if (header(request, HttpHeaders.EXPECT).equals("100-continue")) {
      http.sendResponseHeader(new BasicClassicHttpResponse(HttpStatus.SC_CONTINUE));
      http.flush();
    }
    byte[] body = entity.getContent().readNBytes(largestBody + 1);
    return body.length > largestBody ? null : body;
  }

  /** In lower case; empty if there is none. */
  private static String header(ClassicHttpRequest request, String name) {
    return request.containsHeader(name)
        ? Ascii.toLowerCase(request.getFirstHeader(name).getValue())
        : "";
  }
}
