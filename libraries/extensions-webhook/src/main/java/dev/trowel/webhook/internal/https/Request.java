package dev.trowel.webhook.internal.https;

import java.net.InetAddress;

/** An HTTP request that has been read. */
public final class Request {
  /** What has become of the body. */
  public enum Body {
    READ,
    /** It exceeds the limit, and was left unread. */
    TOO_LARGE,
    /** Other requests took the memory for too long, so it was left unread. */
    NO_ROOM
  }

  private final InetAddress remote;
  private final String path;
  private final String mediaType;
  private final Body state;
  private final byte[] body;

  Request(InetAddress remote, String path, String mediaType, Body state, byte[] body) {
    this.remote = remote;
    this.path = path;
    this.mediaType = mediaType;
    this.state = state;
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

  /** Whether the body was read, or why not. */
  public Body state() {
    return state;
  }

  /** The body itself, not a copy; empty unless it was read. */
  public byte[] body() {
    return body;
  }
}
