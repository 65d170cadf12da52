package dev.trowel.interop.landscape;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A program that is started again whenever it ends. A test in another JVM can stop it for a while,
 * since its process ID and the wish for a stop are files.
 */
public record Daemon(String name) {
  public static final Daemon CONTROLLER_MANAGER = new Daemon("gardener-controller-manager");

  public static Daemon gardenlet(String seed) {
    return new Daemon("gardenlet-" + seed);
  }

  void supervise(List<String> command, Map<String, String> variables) {
    Sockets.inBackground(
        name,
        () -> {
          while (true) {
            Program program = new Program(name, command, variables);
            Workspace.write(file("pid"), Long.toString(program.pid()));
            program.onExit().join();
            if (!Files.exists(file("stopped"))) {
              Console.say(program.obituary());
              Thread.sleep(5000);
            }
            Files.delete(file("pid"));
            while (Files.exists(file("stopped"))) {
              Thread.sleep(200);
            }
          }
        });
  }

  /** Ends it gracefully, runs an action, and lets it start again. */
  public void whileStopped(Runnable action) {
    Path wish = Workspace.write(file("stopped"), "");
    try {
      ProcessHandle.of(Long.parseLong(Workspace.read(file("pid"))))
          .ifPresent(ProcessHandle::destroy);
      Waiting.until(
          name + " has stopped",
          Duration.ofMinutes(1),
          () -> assertThat(file("pid")).doesNotExist());
      action.run();
    } finally {
      assertThat(wish.toFile().delete()).isTrue();
    }
  }

  private Path file(String suffix) {
    return Workspace.ROOT.resolve("daemons").resolve(name + "." + suffix);
  }
}
