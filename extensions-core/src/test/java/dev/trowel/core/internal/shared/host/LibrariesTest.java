package dev.trowel.core.internal.shared.host;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatNoException;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LibrariesTest {
  @TempDir Path classPath;
  @TempDir Path shaded;

  @Test
  void eachLibraryThatIsTooOldIsNamedWithTheVersionNeeded() throws IOException {
    bring("com.fasterxml.jackson.core/jackson-databind", "2.9.10");
    bring("org.apache.commons/commons-lang3", "3.14.0");
    bring("com.google.guava/guava", "34.0-jre");

    assertThatIllegalStateException()
        .isThrownBy(this::check)
        .withMessage(
            "Trowel needs com.fasterxml.jackson.core:jackson-databind 2.19 or later, but the class"
                + " path has 2.9.10; and org.apache.commons:commons-lang3 3.17 or later, but the"
                + " class path has 3.14.0");
  }

  @Test
  void aVendorsRebuildAndAJarWithoutAVersionPass() throws IOException {
    bring("org.apache.commons/commons-lang3", "3.17.0.redhat-00001");

    assertThatNoException().isThrownBy(this::check);
  }

  @Test
  void theBuildCompilesAgainstTheVersionsThatItPromises() {
    assertThat(Libraries.MINIMUMS)
        .allSatisfy(
            library ->
                assertThat(Libraries.versionOf(library, getClass().getClassLoader()).orElseThrow())
                    .startsWith(library.version()));
  }

  @Test
  void aRelocatedCopyInAnotherJarDoesNotCount() throws IOException {
    record(shaded, "org.apache.commons/commons-lang3", "3.12.0");
    bring("org.apache.commons/commons-lang3", "3.17.0");

    assertThatNoException().isThrownBy(this::check);
  }

  private void bring(String library, String version) throws IOException {
    record(classPath, library, version);
    for (Libraries.Minimum minimum : Libraries.MINIMUMS) {
      if (library.endsWith("/" + minimum.artifact())) {
        Path someClass = classPath.resolve(minimum.someClass());
        Files.createDirectories(someClass.getParent());
        Files.createFile(someClass);
      }
    }
  }

  private static void record(Path jar, String library, String version) throws IOException {
    Path directory = Files.createDirectories(jar.resolve("META-INF/maven/" + library));
    Files.writeString(directory.resolve("pom.properties"), "version=" + version);
  }

  private void check() throws IOException {
    try (URLClassLoader host =
        new URLClassLoader(new URL[] {shaded.toUri().toURL(), classPath.toUri().toURL()}, null)) {
      Libraries.check(host);
    }
  }
}
