package dev.trowel.kinds;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.trowel.core.SecretData;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.kinds.OperatingSystemConfig.Content;
import dev.trowel.kinds.OperatingSystemConfig.DropIn;
import dev.trowel.kinds.OperatingSystemConfig.File;
import dev.trowel.kinds.OperatingSystemConfig.Unit;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Writes the bash script of {@link OperatingSystemConfig#provisioningScript}. Every text of the
 * object enters it through {@link #quoted}.
 */
final class ProvisioningScript {
  /** A file with a mode is private until it is whole. The marker's path is Gardener's. */
  private static final String START =
      """
      #!/bin/bash
      set -euo pipefail
      umask 022
      root=${PROVISION_ROOT:-}
      marker=$root/var/lib/osc/provision-osc-applied
      if [[ -e $marker ]]; then
        echo 'This machine is already provisioned.'
        exit 0
      fi
      put() {
        local file=$root$1 mode=${2:-}
        mkdir -p "${file%/*}/"
        if [[ $mode ]]; then (umask 077; : >"$file"); chmod 600 "$file"; fi
        cat >"$file"
        if [[ $mode ]]; then chmod "$mode" "$file"; fi
      }
      """;

  private static final String END = "mkdir -p \"${marker%/*}\"\n: >\"$marker\"\n";
  private static final String UNIT_DIRECTORY = "/etc/systemd/system/";
  private static final Pattern WILDCARD = Pattern.compile("[*?\\[]");

  private final StringBuilder script = new StringBuilder(START);
  private final Function<String, SecretData> secrets;

  private ProvisioningScript(Function<String, SecretData> secrets) {
    this.secrets = secrets;
  }

  static String of(
      OperatingSystemConfig.Spec spec,
      List<File> furtherFiles,
      String commands,
      Function<String, SecretData> secrets) {
    ProvisioningScript writer = new ProvisioningScript(secrets);
    forEach("spec.files", spec.files(), writer::file);
    forEach("furtherFiles", furtherFiles, writer::file);
    forEach("spec.units", spec.units(), writer::unitFiles);
    if (!commands.isBlank()) {
      // In a subshell, so that neither an exit nor a variable of theirs affects the rest.
      writer.script.append("(\n:\n").append(commands).append("\n)\n");
    }
    if (!spec.units().isEmpty()) {
      writer.script.append("systemctl daemon-reload\n");
    }
    spec.units().forEach(writer::start);
    return writer.script.append(END).toString();
  }

  private void file(File file) {
    String path = file.path().startsWith("/") ? file.path() : "/" + file.path();
    if (!isFileName(path.substring(path.lastIndexOf('/') + 1))) {
      throw new ExtensionException("the path must name a file");
    }
    Integer mode = file.permissions();
    if (mode != null && (mode < 0 || mode > 07777)) {
      throw new ExtensionException("the permissions must be between 0 and 07777");
    }
    Content content = file.content();
    if (content == null) {
      throw new ExtensionException("the content is missing");
    }
    byte[] bytes = bytesOf(content);
    String command =
        "%s | put %s%s"
            .formatted(
                Boolean.TRUE.equals(content.transmitUnencoded()) ? plain(bytes) : encoded(bytes),
                quoted(path),
                mode == null ? "" : " %04o".formatted(mode));
    String host = file.hostName();
    script.append(
        host == null || host.isEmpty()
            ? command + "\n"
            : "if [[ ${HOSTNAME,,} == %s ]]; then %s; fi\n".formatted(quoted(host), command));
  }

  private byte[] bytesOf(Content content) {
    if (content.inline() != null) {
      return content.inline().bytes();
    }
    if (content.secretRef() != null) {
      return secrets.apply(content.secretRef().name()).bytes(content.secretRef().dataKey());
    }
    throw new ExtensionException(
        "the content must be inline or in a Secret; only the node agent can read an image");
  }

  private void unitFiles(Unit unit) {
    if (!isFileName(unit.name())) {
      throw new ExtensionException("the name must be that of a file, without a /");
    }
    if (unit.content() != null) {
      put(UNIT_DIRECTORY + unit.name(), unit.content());
    }
    for (DropIn dropIn : unit.dropIns()) {
      if (!isFileName(dropIn.name())) {
        throw new ExtensionException("a drop-in's name must be that of a file, without a /");
      }
      put(UNIT_DIRECTORY + unit.name() + ".d/" + dropIn.name(), dropIn.content());
    }
  }

  private void put(String path, String text) {
    script.append("%s | put %s\n".formatted(encoded(text.getBytes(UTF_8)), quoted(path)));
  }

  /** It does not wait for a unit, which may itself wait until cloud-init has run this script. */
  private void start(Unit unit) {
    boolean enabled = !Boolean.FALSE.equals(unit.enable());
    boolean runs = enabled && !"stop".equals(unit.command());
    // systemctl would take a name with a wildcard for a pattern.
    String name =
        quoted(
            WILDCARD
                .matcher(unit.name())
                .replaceAll(found -> "\\\\x%02x".formatted((int) found.group().charAt(0))));
    script.append("systemctl %s -- %s\n".formatted(enabled ? "enable" : "disable", name));
    script.append("systemctl %s --no-block -- %s\n".formatted(runs ? "restart" : "stop", name));
  }

  private static String encoded(byte[] bytes) {
    return "printf %%s %s | base64 -d".formatted(quoted(Base64.getEncoder().encodeToString(bytes)));
  }

  /** The machine controller replaces placeholders in such content, as for the bootstrap token. */
  private static String plain(byte[] bytes) {
    String text = new String(bytes, UTF_8);
    if (!Arrays.equals(text.getBytes(UTF_8), bytes)) {
      throw new ExtensionException("content with transmitUnencoded must be UTF-8");
    }
    return "printf %s " + quoted(text);
  }

  private static String quoted(String text) {
    if (text.indexOf('\0') >= 0) {
      throw new ExtensionException("a script cannot hold a NUL character");
    }
    return "'" + text.replace("'", "'\\''") + "'";
  }

  private static boolean isFileName(String name) {
    return !List.of("", ".", "..").contains(name) && !name.contains("/") && !name.contains("\0");
  }

  private static <T> void forEach(String field, List<T> items, Consumer<T> write) {
    for (int i = 0; i < items.size(); i++) {
      try {
        write.accept(items.get(i));
      } catch (ExtensionException e) {
        throw new ExtensionException("%s[%d]: %s".formatted(field, i, e.getMessage()), e);
      }
    }
  }
}
