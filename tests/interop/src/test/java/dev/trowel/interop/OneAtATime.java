package dev.trowel.interop;

import dev.trowel.interop.landscape.Console;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Lets only one of the classes that name it run at a time, next to the Shoot's long story. */
public final class OneAtATime implements BeforeAllCallback, AfterAllCallback {
  private static final Semaphore TURN = new Semaphore(1, true);

  @Override
  public void beforeAll(ExtensionContext context) throws InterruptedException {
    TURN.acquire();
    Console.say(context.getDisplayName() + " begins");
  }

  @Override
  public void afterAll(ExtensionContext context) {
    Console.say(context.getDisplayName() + " has ended");
    TURN.release();
  }
}
