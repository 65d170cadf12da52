package dev.trowel.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.core.SecretData;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.resource.ObjectKey;
import dev.trowel.kinds.OperatingSystemConfig.Content;
import dev.trowel.kinds.OperatingSystemConfig.DropIn;
import dev.trowel.kinds.OperatingSystemConfig.File;
import dev.trowel.kinds.OperatingSystemConfig.ImageFile;
import dev.trowel.kinds.OperatingSystemConfig.Inline;
import dev.trowel.kinds.OperatingSystemConfig.SecretKey;
import dev.trowel.kinds.OperatingSystemConfig.Spec;
import dev.trowel.kinds.OperatingSystemConfig.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Bash runs the script in a scratch root, with a systemctl that only notes its arguments. */
class ProvisioningScriptTest {
  private static final String MARKER = "/var/lib/osc/provision-osc-applied";

  /** If bash evaluated one of these, it would leave a file in the root, which is where it runs. */
  private static final List<String> AWKWARD =
      List.of(
          "two  words ",
          "it's",
          "'; touch escaped; '",
          "\"; touch escaped; \"",
          "$(touch escaped)",
          "`touch escaped`",
          "$HOME ${root} ~ !! #",
          "a\nEOF\ntouch escaped\n\n",
          "back\\slash\\n\\",
          "%s %d %",
          "-rf",
          "{a,b} > escaped & | ;",
          "\t\r\001\177");

  @TempDir Path directory;
  private Path root;

  @BeforeEach
  void prepare() throws IOException {
    root = Files.createDirectory(directory.resolve("the root"));
    Path systemctl = Files.createDirectory(directory.resolve("bin")).resolve("systemctl");
    Files.writeString(systemctl, "#!/bin/bash\nprintf '%s\\0' \"$*\" >>\"$CALLS\"\n");
    assertThat(systemctl.toFile().setExecutable(true)).isTrue();
  }

  @Test
  void awkwardPathsNamesAndContentsLeaveExactlyTheDeclaredFiles() throws Exception {
    List<File> files = new ArrayList<>();
    List<Unit> units = new ArrayList<>();
    Map<String, String> expected = new TreeMap<>(Map.of(MARKER, described(0644, "")));
    List<String> calls = new ArrayList<>(List.of("daemon-reload"));
    for (String text : AWKWARD) {
      String content = text + " é😀";
      files.add(File.of("/encoded/" + text + "/" + text, 0755, content));
      expected.put("/encoded/" + text + "/" + text, described(0755, content));
      files.add(new File("/" + text, 0400, unencoded(content), null));
      expected.put("/" + text, described(0400, content));

      String name = text + ".service";
      units.add(new Unit(name, null, null, content, List.of(new DropIn(text, text)), List.of()));
      expected.put("/etc/systemd/system/" + name, described(0644, content));
      expected.put("/etc/systemd/system/" + name + ".d/" + text, described(0644, text));
      calls.addAll(List.of("enable -- " + name, "restart --no-block -- " + name));
    }

    assertThat(run(script(files, units, ""))).isZero();

    assertThat(files()).isEqualTo(expected);
    assertThat(calls()).isEqualTo(calls);
  }

  @Test
  void binaryEmptyAndSecretContentsArriveByteForByte() throws Exception {
    byte[] noise = new byte[300_000];
    new Random(1).nextBytes(noise);
    Content binary = new Content(Inline.of(noise, "b64"), null, null, null);
    Content secret = new Content(null, new SecretKey("keys", "token"), null, null);
    List<File> files =
        List.of(
            new File("/noise", null, binary, null),
            File.of("relative/*", 04750, ""),
            new File("/token", 0, secret, null),
            new File("/mine", 0600, unencoded("yes"), "node-1"),
            new File("/mine", 0600, unencoded("no"), "*"));

    assertThat(run(script(files, List.of(), ""))).isZero();

    assertThat(mode(root.resolve("token"))).isZero();
    Files.setPosixFilePermissions(
        root.resolve("token"), PosixFilePermissions.fromString("r--------"));
    assertThat(files())
        .isEqualTo(
            Map.of(
                MARKER,
                described(0644, ""),
                "/noise",
                "644 " + HexFormat.of().formatHex(noise),
                "/relative/*",
                described(04750, ""),
                "/token",
                described(0400, " s3cret\n"),
                "/mine",
                described(0600, "yes")));
  }

  @Test
  void theMachineControllerCanReplaceItsPlaceholder() throws Exception {
    String script =
        script(
            List.of(new File("/token", 0640, unencoded("<<BOOTSTRAP_TOKEN>>"), null)),
            List.of(),
            "");

    assertThat(run(script.replace("<<BOOTSTRAP_TOKEN>>", "abcdef.0123"))).isZero();

    assertThat(root.resolve("token")).hasBinaryContent("abcdef.0123".getBytes(UTF_8));
  }

  @Test
  void itRunsAgainAfterAFailureButNotAfterASuccess() throws Exception {
    String script =
        script(
            List.of(File.of("/file", 0600, "declared")),
            List.of(unit("a.service", null, null)),
            "cat file >>runs\ntest -e ready\nexit 0");

    assertThat(run(script)).isNotZero();
    assertThat(calls()).isEmpty();
    Files.createFile(root.resolve("ready"));
    assertThat(run(script)).isZero();
    Files.writeString(root.resolve("file"), "changed by the node agent");
    assertThat(run(script)).isZero();

    assertThat(root.resolve("runs")).hasContent("declareddeclared");
    assertThat(root.resolve("file")).hasContent("changed by the node agent");
    assertThat(calls()).hasSize(3);
  }

  @Test
  void unitsAreStoppedOrDisabledAsTheySayAndNoNameIsAPattern() throws Exception {
    List<Unit> units =
        List.of(unit("off", "start", false), unit("idle", "stop", true), unit("a*", null, null));

    assertThat(run(script(List.of(), units, ""))).isZero();

    assertThat(calls())
        .containsExactly(
            "daemon-reload",
            "disable -- off",
            "stop --no-block -- off",
            "enable -- idle",
            "stop --no-block -- idle",
            "enable -- a\\x2a",
            "restart --no-block -- a\\x2a");
    assertThat(files()).containsOnlyKeys(MARKER);
  }

  @Test
  void whatCannotBeWrittenIsRefusedWithItsPlace() {
    Content image = new Content(null, null, new ImageFile("image", "/file"), null);
    Content notText = new Content(new Inline("b64", "/w=="), null, null, true);
    Map.of(
            File.of("/etc/", 0644, ""),
            "must name a file",
            File.of("/a\0b/c", 0644, ""),
            "NUL",
            File.of("/a", -1, ""),
            "permissions",
            new File("/a", null, unencoded("\0"), null),
            "NUL",
            new File("/a", null, notText, null),
            "UTF-8",
            new File("/a", null, image, null),
            "inline or in a Secret",
            new File("/a", null, null, null),
            "content is missing",
            new File("/a", null, new Content(new Inline("b64", "!"), null, null, null), null),
            "base64",
            new File("/a", null, new Content(null, new SecretKey("keys", "no"), null, null), null),
            "data.no")
        .forEach(
            (file, cause) ->
                assertThatThrownBy(
                        () -> script(List.of(File.of("/good", 0644, ""), file), List.of(), ""))
                    .isInstanceOf(ExtensionException.class)
                    .hasMessageStartingWith("spec.files[1]: ")
                    .hasMessageContaining(cause));
    for (Unit unit :
        List.of(
            unit("../../passwd", null, null),
            unit("", null, null),
            new Unit("a", null, null, null, List.of(new DropIn("../b", "")), List.of()))) {
      assertThatThrownBy(() -> script(List.of(), List.of(unit), ""))
          .hasMessageStartingWith("spec.units[0]: ");
    }
  }

  private static Unit unit(String name, String command, Boolean enable) {
    return new Unit(name, command, enable, null, List.of(), List.of());
  }

  private static Content unencoded(String text) {
    return new Content(new Inline("", text), null, null, true);
  }

  private static String script(List<File> files, List<Unit> units, String commands) {
    return ProvisioningScript.of(
        new Spec("provision", units, files),
        List.of(),
        commands,
        name ->
            SecretData.of(
                new ObjectKey("shoot", name), Map.of("token", " s3cret\n".getBytes(UTF_8))));
  }

  private int run(String script) throws Exception {
    Path file = Files.writeString(directory.resolve("user-data"), script);
    ProcessBuilder bash = new ProcessBuilder("bash", file.toString()).directory(root.toFile());
    bash.environment().put("PROVISION_ROOT", root.toString());
    bash.environment().put("CALLS", directory.resolve("calls").toString());
    bash.environment().put("HOSTNAME", "Node-1");
    bash.environment().put("PATH", directory.resolve("bin") + ":" + System.getenv("PATH"));
    Process process = bash.redirectErrorStream(true).start();
    process.getInputStream().transferTo(System.out);
    return process.waitFor();
  }

  private List<String> calls() throws IOException {
    Path file = directory.resolve("calls");
    return Files.exists(file) ? List.of(Files.readString(file).split("\0")) : List.of();
  }

  private Map<String, String> files() throws IOException {
    Map<String, String> found = new TreeMap<>();
    try (Stream<Path> paths = Files.walk(root)) {
      for (Path file : paths.filter(path -> !Files.isDirectory(path)).toList()) {
        found.put(
            "/" + root.relativize(file),
            "%o %s".formatted(mode(file), HexFormat.of().formatHex(Files.readAllBytes(file))));
      }
    }
    return found;
  }

  private static int mode(Path file) throws IOException {
    return (int) Files.getAttribute(file, "unix:mode") & 07777;
  }

  private static String described(int mode, String content) {
    return "%o %s".formatted(mode, HexFormat.of().formatHex(content.getBytes(UTF_8)));
  }
}
