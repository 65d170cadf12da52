package dev.trowel.webhook.internal.https;

/** An HTTP answer. */
public record Response(int status, String contentType, String body) {
  /** A successful answer. */
  public static Response json(String body) {
    return new Response(200, "application/json", body);
  }

  /** An answer for people to read. */
  public static Response text(int status, String body) {
    return new Response(status, "text/plain; charset=utf-8", body);
  }
}
