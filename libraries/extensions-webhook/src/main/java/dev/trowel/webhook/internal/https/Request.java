package dev.trowel.webhook.internal.https;

import java.net.InetAddress;

/**
 * An HTTP request that has been read.
 *
 * @param remote the client's address
 * @param path the path, without the query
 * @param mediaType the content type in lower case, without parameters; empty if there is none
 * @param state whether the body was read, or why not
 * @param body the body; empty unless it was read
 */
@SuppressWarnings("ArrayRecordComponent") // A body can have megabytes, so it is not copied.
public record Request(InetAddress remote, String path, String mediaType, Body state, byte[] body) {
  /** What has become of the body. */
  public enum Body {
    READ,
    /** It exceeds the limit, and was left unread. */
    TOO_LARGE,
    /** Other requests took the memory for too long, so it was left unread. */
    NO_ROOM
  }
}
