package dev.trowel.cli;

import dev.trowel.storageclass.SeedMigration;
import java.io.PrintWriter;

/** One line on a terminal that is redrawn as shoots are done. */
record ProgressBar(PrintWriter terminal) implements SeedMigration.Progress {
  private static final int WIDTH = 30;

  @Override
  public void update(int done, int total) {
    int filled = total == 0 ? WIDTH : WIDTH * done / total;
    terminal
        .printf(
            "\r[%s%s] %d/%d shoots%s",
            "#".repeat(filled), " ".repeat(WIDTH - filled), done, total, done == total ? "\n" : "")
        .flush();
  }
}
