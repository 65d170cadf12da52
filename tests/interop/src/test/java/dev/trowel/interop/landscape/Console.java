package dev.trowel.interop.landscape;

import java.time.LocalTime;
import java.time.ZoneId;

/** Tells the user how far the run has come. */
public final class Console {
  private Console() {}

  public static void say(String message) {
    System.out.printf("%tT  %s%n", LocalTime.now(ZoneId.systemDefault()), message);
  }
}
