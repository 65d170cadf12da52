package dev.trowel.runner;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class ConfigFileTest {
  record Settings(String mirror, Optional<Duration> period) {}

  record Servers(List<String> servers) {}

  @TempDir Path directory;

  @Test
  void aFileAsAnEditorSavesItIsRead() throws IOException {
    Flags flags = withFile("\ufeff---\r\nkind: Settings\r\nmirror: a # b\r\nperiod: 1m30s\r\n");

    assertThat(flags.config(Settings.class))
        .isEqualTo(new Settings("a", Optional.of(Duration.ofSeconds(90))));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {mirror: a, perido: 1m} | perido: unknown field
          {period: 1m}            | mirror: Required value
          {mirror: a, mirror: b}  | twice
          {mirror: [a]}           | mirror: must be
          {mirror: a              | line 1
          """)
  void aBadFileIsRefusedWithItsNameAndTheField(String text, String message) throws IOException {
    Flags flags = withFile(text);

    assertThatIllegalArgumentException()
        .isThrownBy(() -> flags.config(Settings.class))
        .withMessageContainingAll("config.yaml", message);
  }

  @Test
  void withoutTheFlagTheFileIsEmptyButANamedOneMustExist() {
    assertThat(flags().config(Servers.class).servers()).isEmpty();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> flags().config(Settings.class))
        .withMessageContainingAll("--config-file", "mirror");
    assertThatIllegalArgumentException()
        .isThrownBy(
            () -> flags("--config-file=" + directory.resolve("absent")).config(Servers.class))
        .withMessageContaining("absent");
  }

  private Flags withFile(String text) throws IOException {
    return flags("--config-file=" + Files.writeString(directory.resolve("config.yaml"), text));
  }

  private static Flags flags(String... args) {
    return new Flags(CommandLine.populateCommand(new ExtensionFlags(), args), Map.of());
  }
}
