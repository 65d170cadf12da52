package dev.trowel.acceptance;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The build's scripts, in a small repository and with a Maven that only says how it was called. */
class BuildScriptsTest {
  private static final Path ROOT = Path.of(System.getProperty("trowel.root"));
  private static final String MAVEN =
      """
      echo "mvn $* with $(cat pom.xml)"
      mkdir -p library/target/maven-archiver
      printf 'artifactId=library\\nversion=1\\n' >library/target/maven-archiver/pom.properties
      touch library/target/library-1.jar
      """;

  @TempDir Path directory;
  private Path checkout;

  @BeforeEach
  void makeACheckout() throws Exception {
    checkout = directory.toRealPath().resolve("checkout");
    for (String file : List.of(".ci/run", "scripts/check-compatibility", "scripts/last-release")) {
      Files.createDirectories(checkout.resolve(file).getParent());
      Files.copy(ROOT.resolve(file), checkout.resolve(file), COPY_ATTRIBUTES);
    }
    program("mvn", MAVEN);
    for (String unused : List.of("javac", "knotd", "helm", "moto_server")) {
      program(unused, "exit 1");
    }
    shell(
        """
        set -e
        mkdir library example
        printf 'rules\\n-Xplugin:ErrorProne\\n' >pom.xml
        echo '  <artifactId>library</artifactId>' >library/pom.xml
        echo '<maven.deploy.skip>true' >example/pom.xml
        git init -q
        git add .
        git -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false commit -qm release
        """);
  }

  @Test
  void ciComparesWithTheLastReleaseInItsOneBuild() throws Exception {
    String commit = shell("git rev-parse HEAD | tee scripts/last-release").strip();
    Path jars = checkout.resolve("target/released/" + commit);

    assertThat(shell(".ci/run").lines().filter(line -> line.startsWith("mvn")))
        .satisfiesExactly(
            release -> assertThat(release).contains("package -pl library -am -Dmaven.test.skip"),
            own -> assertThat(own).contains("verify -Pslow -Dreleased.jars=" + jars));
    assertThat(jars.resolve("library.jar")).exists();
  }

  @Test
  void aModuleThatTheReleaseLacksIsComparedWithAnEmptyJar() throws Exception {
    shell("mkdir newer; echo '  <artifactId>newer</artifactId>' >newer/pom.xml");

    shell("scripts/check-compatibility HEAD");

    assertThat(shell("jar --list --file target/released/*/newer.jar")).doesNotContain(".class");
  }

  @Test
  void theReleaseIsBuiltOnceAndWithoutErrorProne() throws Exception {
    String check = "scripts/check-compatibility HEAD";

    assertThat(shell(check)).containsOnlyOnce("ErrorProne").contains("-pl library");
    assertThat(shell(check)).containsOnlyOnce("mvn ").contains("-Dreleased.jars");
  }

  @Test
  void withoutTheReleasesCommitCiSaysSoAndTheCheckAloneFails() throws Exception {
    assertThat(shell(".ci/run"))
        .contains("verify", "Skipping the compatibility check")
        .doesNotContain("released.jars");
    assertThat(shell("! scripts/check-compatibility")).contains("lacks the commit");
  }

  /** Without the optimising compiler a JVM reserves 48 MB, which Error Prone fills. */
  @Test
  void mavenHasTheUsualRoomForCompiledCode() throws Exception {
    String flags =
        shell(
            "'%s/bin/java' $(cat '%s/.mvn/jvm.config') -XX:+PrintFlagsFinal -version"
                .formatted(System.getProperty("java.home"), ROOT));

    assertThat(flags).containsPattern("ReservedCodeCacheSize += " + (240 << 20));
  }

  private void program(String name, String script) throws IOException {
    Path file = Files.createDirectories(directory.resolve("bin")).resolve(name);
    assertThat(Files.writeString(file, "#!/bin/sh\n" + script).toFile().setExecutable(true))
        .isTrue();
  }

  private String shell(String script) throws Exception {
    ProcessBuilder builder =
        new ProcessBuilder("bash", "-c", script)
            .directory(checkout.toFile())
            .redirectErrorStream(true);
    // Under a Git hook, these would point at the project's own repository.
    builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
    builder
        .environment()
        .put("PATH", directory.resolve("bin") + File.pathSeparator + System.getenv("PATH"));
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
