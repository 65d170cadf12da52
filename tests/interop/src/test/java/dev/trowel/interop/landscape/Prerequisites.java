package dev.trowel.interop.landscape;

import dev.trowel.testkit.LocalApiServer;

/** Has the test kit fetch its programs while there still is a network. */
public final class Prerequisites {
  private Prerequisites() {}

  public static void main(String[] args) {
    LocalApiServer.whyUnavailable()
        .ifPresent(
            reason -> {
              System.out.println(reason);
              System.exit(1);
            });
  }
}
