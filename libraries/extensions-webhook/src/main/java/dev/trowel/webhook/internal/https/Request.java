package dev.trowel.webhook.internal.https;

import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/** An HTTP request that has been read. */
public final class Request {
  private final InetAddress remote;
  private final String path;
  private final String mediaType;
  private final byte @Nullable [] body;

  Request(InetAddress remote, String path, String mediaType, byte @Nullable [] body) {
    this.remote = remote;
    this.path = path;
    this.mediaType = mediaType;
    this.body = body;
  }

  /** The client's address. */
  public InetAddress remote() {
    return remote;
  }

  /** The path, without the query. */
  public String path() {
    return path;
  }

  /** The content type in lower case, without parameters; empty if there is none. */
  public String mediaType() {
    return mediaType;
  }

  /** Whether the body was left unread for its size. */
  public boolean isTooLarge() {
    return body == null;
  }

  /** The body itself, not a copy; empty if it is too large. */
  public byte[] body() {
    return body == null ? new byte[0] : body;
  }
}
