package dev.trowel.webhook.edit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.core.error.ExtensionException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UnitFileTest {
  private static final String START = "[Service]\nExecStart=/bin/true";

  private static final List<String> WORDS =
      List.of(
          "--config=/a",
          "--root-dir=/mnt/a\\x2db",
          "--motd=\"a b\"",
          "'x  y'",
          "\"it's\"",
          "\"a \\\n# in quotes\n b\"",
          "--path=C:\\\\",
          "--odd=\\q",
          "a\\ b",
          "\\;",
          "\"\"",
          "a#b",
          "$MORE",
          "100%%",
          "--é=\u00a0\\303\\251");
  private static final List<String> GAPS =
      List.of(
          " ",
          "\t ",
          "\\\n",
          " \\\n    ",
          " \\\n#    --anonymous-auth=true \\\n    ",
          " \\\n  ; why\n# and why not\n",
          " \\\n\\\n ");
  private static final List<String> ENDINGS =
      List.of(
          "",
          "\n",
          " \\",
          " \\\n",
          " \\ \n",
          " \\\n# --last\n\nRestart=always\n",
          "\n# a comment \\\nRestart=always\n",
          "\nEnvironment=A=b\\\\\nRestart=always",
          "\n[Unit]\nDescription=a\n[Service]\nRestart = always \n# the end");

  @TempDir Path directory;

  @Test
  void aNewFlagChangesNothingElseAsSystemdReadsIt() throws Exception {
    assertSystemdSeesOnly(
        List.of(
            START + " \\\n  --config=/a \\\n#    --anonymous-auth=true \\\n  --v=2\n",
            START + " \\\n# why\n  --config=/a\n",
            (START + " \\\n  --config=/a \\\n  --v=2\n").replace("\n", "\r\n"),
            START + "\n# a comment \\\nRestart=always\n",
            START + " --root-dir=/mnt/a\\x2db\n",
            START + " --motd=\"a b\"\n",
            START + " --long=" + "a".repeat(50_000) + "\n"),
        unit -> unit.editFlags(flags -> flags.set("--cloud-provider", "external")),
        line -> line.startsWith("Command") ? line + " --cloud-provider=external" : line);
  }

  @Test
  void editsOfRandomUnitsChangeNothingElseAsSystemdReadsThem() throws Exception {
    assertSystemdSeesOnly(
        IntStream.range(0, 150).mapToObj(seed -> randomUnit(new Random(seed))).toList(),
        unit ->
            unit.editFlags(flags -> flags.remove("--gone").set("--v", "3").set("--new", "a b"))
                .remove("Service", "ExecStop")
                .add("Service", "Nice", "1")
                .add("Install", "WantedBy", "a.target"),
        line ->
            line.startsWith("Command")
                ? line.replace(" --gone=1", "").replace("--v=2", "--v=3") + " \"--new=a b\""
                : line);
  }

  @Test
  void aValueStaysOneArgumentWhateverItHolds() throws Exception {
    Systemd.assumeInstalled();
    String value = "a \"b\" 'c' \\ \nExecStartPre=/bin/false\t;";

    String text = UnitFile.parse(START).editFlags(flags -> flags.set("--a", value)).text();

    assertThat(new Systemd(directory).read(List.of(text)).get(0))
        .containsExactly(
            "Restart: no",
            "-> ExecStart:",
            "Command Line: /bin/true \"--a=a \\\"b\\\" 'c' \\\\ \\nExecStartPre=/bin/false\\t;\"");
    UnitFile.parse(text).editFlags(flags -> assertThat(flags.get("--a")).contains(value));
  }

  @Test
  void editsAreMadeInPlaceWithTheUnitsLineEnds() {
    String before =
        """
        # Mine.
        [Service]
        ExecStart=
        ExecStart = /bin/a  --v=2 \\
        #  --off \\
          --gone=1 --motd="a b" \\
          --gates=A\\x3dfalse $MORE
        ExecStop=/bin/b \\
        ; why
          --now
        Nice = 1

        [Unit]
        After=b
        """;
    String after =
        """
        # Mine.
        [Service]
        ExecStart=
        ExecStart = /bin/a  --v=3 \\
        #  --off \\
          --motd="a b" \\
          --gates=A=true $MORE \\
            --new=1
        ; why
        Nice = 2
        User=c

        [Unit]
        After=b

        [Install]
        WantedBy=d
        """;
    for (String end : List.of("\n", "\r\n")) {
      UnitFile unit =
          UnitFile.parse(before.replace("\n", end))
              .editFlags(
                  flags ->
                      flags
                          .set("--v", "3")
                          .set("--motd", "a b")
                          .remove("--gone")
                          .addToList("--gates", "A=true")
                          .set("--new", "1"))
              .remove("Service", "ExecStop")
              .edit("Service", "Nice", old -> "2")
              .add("Install", "WantedBy", "d")
              .add("Service", "User", "c");

      assertThat(unit.text()).isEqualTo(after.replace("\n", end));
      assertThat(unit.values("Service", "ExecStart").get(1)).doesNotContain("--off", "\r");
    }
  }

  @Test
  void changesToTheListOfOptionsKeepItsOrder() {
    UnitFile unit = UnitFile.parse("[Service]\n# note\nA=1\nA=2\n[Unit]\n[Service]\nA=3");

    unit.options().add(0, unit.options().remove(2));
    unit.options().add(0, new UnitOption("Service", "A", "0"));
    unit.add("Unit", "B", "1");

    assertThat(unit.text()).contains("# note\n", "[Unit]\nB=1\n");
    assertThat(UnitFile.parse(unit.text()).values("Service", "A"))
        .containsExactly("0", "3", "1", "2");
  }

  @Test
  void eachCommandOfALineGetsTheFlag() {
    assertThat(CommandLines.editFlags("-/bin/a --v=1 ; /bin/b --v=2", it -> it.set("--v", "3")))
        .isEqualTo("-/bin/a --v=3 ; /bin/b --v=3");
    assertThat(CommandLines.editFlags("-/bin/a -b", it -> it.startingWith("-").remove()))
        .isEqualTo("-/bin/a");
  }

  @Test
  void splittingAndJoiningKeepsQuotesAndEscapes() {
    assertThat(CommandLines.split("/bin/a --m=\"a b\" \\\n# --off \\\n a\\x2db"))
        .containsExactly("/bin/a", "--m=\"a b\"", "a\\x2db");
  }

  @Test
  void whatCannotBeEditedSafelyIsRefusedWithoutBeingQuoted() {
    for (String line : List.of("[secret", "[Unit] secret", "secret")) {
      assertThatThrownBy(() -> UnitFile.parse("[Service]\n" + line + "\n"))
          .isInstanceOf(ExtensionException.class)
          .hasMessageStartingWith("line 2: ")
          .hasMessageNotContaining("secret");
    }
    assertThatThrownBy(() -> UnitFile.parse(START + " 'secret").editFlags(it -> it.set("-a", "")))
        .hasMessage("the command line has a quote that is not closed");
    assertThatThrownBy(() -> UnitFile.parse(START).add("Service", "A", "a\nUser=secret").text())
        .hasMessageContaining("[Service] A")
        .hasMessageNotContaining("secret");
  }

  /** Also checks that comments stay, and that reading or a repeated edit changes no byte. */
  private void assertSystemdSeesOnly(
      List<String> units, UnaryOperator<UnitFile> edit, UnaryOperator<String> change)
      throws Exception {
    Systemd.assumeInstalled();
    List<String> edited = units.stream().map(it -> edit.apply(UnitFile.parse(it)).text()).toList();
    Systemd systemd = new Systemd(directory);
    List<List<String>> before = systemd.read(units);
    List<List<String>> after = systemd.read(edited);

    for (int i = 0; i < units.size(); i++) {
      String text = edited.get(i);
      assertThat(before.get(i)).anyMatch(line -> line.startsWith("Command Line: /bin/true"));
      assertThat(after.get(i))
          .as("%s%nbecame%n%s", units.get(i), text)
          .isEqualTo(
              before.get(i).stream()
                  .takeWhile(line -> !line.equals("-> ExecStop:"))
                  .map(change)
                  .toList());
      assertThat(comments(text)).isEqualTo(comments(units.get(i)));
      assertThat(UnitFile.parse(units.get(i)).text()).isEqualTo(units.get(i));
      assertThat(edit.apply(UnitFile.parse(text)).text()).isEqualTo(text);
    }
  }

  private static List<String> comments(String unit) {
    return unit.lines().filter(line -> line.matches("\\s*[#;].*")).toList();
  }

  private static String randomUnit(Random random) {
    List<String> words = new ArrayList<>();
    for (int i = random.nextInt(5); i > 0; i--) {
      words.add(pick(random, WORDS));
    }
    words.add(random.nextInt(words.size() + 1), "--v=2");
    words.add(random.nextInt(words.size() + 1), pick(random, List.of("--gone=1", "'--gone'=1")));
    StringBuilder unit = new StringBuilder(pick(random, List.of("", "\ufeff", "; first \\\n")));
    unit.append("[Service]\nExecStop=/bin/false").append(pick(random, GAPS)).append("a\n");
    unit.append("ExecStart=/bin/true");
    words.forEach(word -> unit.append(pick(random, GAPS)).append(word));
    unit.append(pick(random, ENDINGS));
    return unit.toString().replace("\n", pick(random, List.of("\n", "\r\n", "\r")));
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
