package dev.trowel.seed;

import static java.util.stream.Collectors.joining;

import dev.trowel.seed.manifests.DefaultBootstrapper;
import dev.trowel.seed.manifests.ManifestGroup;
import dev.trowel.testkit.TestSeed;
import dev.trowel.testkit.WithSeed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a {@link Landscape}. */
@WithSeed
abstract class LandscapeTest {
  private static final String MAP =
      "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: %s}\ndata: {region: '${seed:region}'}\n";

  @TempDir Path directory;
  Landscape land;

  @BeforeEach
  void open(TestSeed garden) {
    land = new Landscape(garden);
  }

  @AfterEach
  void close() {
    land.close();
  }

  /** A group of ConfigMaps, each holding the Seed's region. */
  ManifestGroup maps(String group, String... names) throws IOException {
    return ManifestGroup.named(group)
        .withFile(
            Files.writeString(
                directory.resolve(group + ".yaml"),
                Stream.of(names).map(MAP::formatted).collect(joining("---\n"))));
  }

  SeedController.Builder with(ManifestGroup... groups) {
    DefaultBootstrapper.Builder bootstrapper = DefaultBootstrapper.builder();
    Stream.of(groups).forEach(bootstrapper::group);
    return land.controller().bootstrapper(bootstrapper.build());
  }
}
