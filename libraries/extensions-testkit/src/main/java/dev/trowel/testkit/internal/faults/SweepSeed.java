package dev.trowel.testkit.internal.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Suppliers;
import dev.trowel.testkit.FaultSweep;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.function.Supplier;

/** The seed from which a {@link FaultSweep} draws its sample. */
public final class SweepSeed {
  private static final Supplier<Long> OF_THIS_CHECKOUT =
      Suppliers.memoize(() -> ofCommitIn(Path.of(".")));

  private SweepSeed() {}

  /** The seed that the system property asks for, or else that of the current commit. */
  public static long current() {
    String given = System.getProperty("trowel.faults.seed");
    return given == null ? OF_THIS_CHECKOUT.get() : Long.parseLong(given);
  }

  /** The first digits of the commit that is checked out, or 0 if Git cannot name one. */
  static long ofCommitIn(Path directory) {
    try {
      Process git =
          new ProcessBuilder("git", "rev-parse", "--verify", "HEAD")
              .directory(directory.toFile())
              .redirectError(Redirect.DISCARD)
              .start();
      String commit = new String(git.getInputStream().readAllBytes(), UTF_8);
      return git.onExit().join().exitValue() == 0 ? Long.parseLong(commit, 0, 8, 16) : 0;
    } catch (IOException gitIsNotInstalled) {
      return 0;
    }
  }
}
