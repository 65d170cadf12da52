package dev.trowel.testkit;

/**
 * A request that a controller under test sent.
 *
 * @param method such as {@code PATCH}
 * @param path with its query
 * @param body empty if there is none
 */
public record ApiRequest(String method, String path, String body) {
  /** Returns whether it asks for a stream of changes. */
  public boolean isWatch() {
    return path.contains("watch=true");
  }

  /** Returns whether it can change anything; a dry run or a question about permissions cannot. */
  public boolean isWrite() {
    return !method.equals("GET")
        && !isAccessReview()
        && !path.contains("dryRun=")
        && !body.contains("\"dryRun\"");
  }

  boolean isAccessReview() {
    return path.endsWith("/selfsubjectaccessreviews");
  }

  @Override
  public String toString() {
    return (method + " " + path + " " + body).strip();
  }
}
