package dev.trowel.testkit;

/**
 * A request that a controller under test sent.
 *
 * @param method such as {@code PATCH}
 * @param path with its query
 * @param body empty if there is none
 */
public record ApiRequest(String method, String path, String body) {
  @Override
  public String toString() {
    return (method + " " + path + " " + body).strip();
  }
}
