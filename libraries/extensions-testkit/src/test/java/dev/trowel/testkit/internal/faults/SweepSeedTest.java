package dev.trowel.testkit.internal.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SweepSeedTest {
  @TempDir Path checkout;

  @Test
  void theSeedFollowsTheCommit() throws Exception {
    Files.createDirectories(checkout.resolve(".git/objects"));
    Files.createDirectories(checkout.resolve(".git/refs"));

    Files.writeString(checkout.resolve(".git/HEAD"), "000000ff" + "1".repeat(32) + "\n");
    assertThat(SweepSeed.ofCommitIn(checkout)).isEqualTo(0xff);

    Files.writeString(checkout.resolve(".git/HEAD"), "fedcba98" + "1".repeat(32) + "\n");
    assertThat(SweepSeed.ofCommitIn(checkout)).isEqualTo(0xfedcba98L);
  }

  @Test
  void withoutACommitTheSeedIsFixed() {
    assertThat(SweepSeed.ofCommitIn(checkout)).isZero();
  }
}
