package dev.trowel.webhook.internal.https;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import dev.trowel.webhook.internal.https.Request.Body;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.Socket;
import java.time.Duration;
import java.util.function.LongPredicate;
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

  private static final byte[] NO_BODY = {};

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
   * @param room is asked for the bytes that the body may take, before it is read
   * @throws ProtocolException if it is malformed
   */
  Request read(LongPredicate room) throws IOException {
    reusable = false;
    wantsNoBody = false;
    try {
      ClassicHttpRequest request = http.receiveRequestHeader();
      if (request == null) {
        throw new EOFException();
      }
      wantsNoBody = Method.HEAD.isSame(request.getMethod());
      http.receiveRequestEntity(request);
      Body state = admit(request.getEntity(), room);
      byte[] body = state == Body.READ ? bodyOf(request) : NO_BODY;
      if (body.length > largestBody) {
        state = Body.TOO_LARGE;
        body = NO_BODY;
      }
      reusable =
          state == Body.READ
              && HttpVersion.HTTP_1_1.equals(request.getVersion())
              && !header(request, HttpHeaders.CONNECTION).contains("close");
      return new Request(
          remote,
          StringUtils.substringBefore(requireNonNullElse(request.getPath(), ""), '?'),
          StringUtils.substringBefore(header(request, HttpHeaders.CONTENT_TYPE), ';').strip(),
          state,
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

  private Body admit(@Nullable HttpEntity entity, LongPredicate room) {
    long announced = entity == null ? 0 : entity.getContentLength();
    if (announced > largestBody) {
      return Body.TOO_LARGE;
    }
    // A body in chunks announces no length.
    return room.test(announced < 0 ? largestBody : announced) ? Body.READ : Body.NO_ROOM;
  }

  /** Reads at most one byte more than the limit. */
  private byte[] bodyOf(ClassicHttpRequest request) throws IOException, HttpException {
    HttpEntity entity = request.getEntity();
    if (entity == null) {
      return NO_BODY;
    }
    if (header(request, HttpHeaders.EXPECT).equals("100-continue")) {
      http.sendResponseHeader(new BasicClassicHttpResponse(HttpStatus.SC_CONTINUE));
      http.flush();
    }
    return entity.getContent().readNBytes(largestBody + 1);
  }

  /** In lower case; empty if there is none. */
  private static String header(ClassicHttpRequest request, String name) {
    return request.containsHeader(name)
        ? Ascii.toLowerCase(request.getFirstHeader(name).getValue())
        : "";
  }
}
