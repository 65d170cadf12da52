package dev.trowel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trowel.core.json.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;

/** One run of the command, in this JVM. */
record Invocation(int exitCode, String out, String err) {
  static final Path ROOT = Path.of(System.getProperty("trowel.root"));

  static Invocation of(Object... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        Trowel.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(Stream.of(args).map(String::valueOf).toArray(String[]::new));
    return new Invocation(exitCode, out.toString(), err.toString());
  }

  JsonNode json() {
    assertThat(out).as("the output; the errors are: %s", err).isNotEmpty();
    return Json.read(out, JsonNode.class);
  }
}
