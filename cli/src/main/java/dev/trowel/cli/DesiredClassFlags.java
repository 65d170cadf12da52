package dev.trowel.cli;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;

import dev.trowel.storageclass.DesiredClasses;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say which StorageClasses are wanted. */
final class DesiredClassFlags {
  @Option(
      names = {"-f", "--filename"},
      arity = "1..*",
      paramLabel = "FILE",
      description = "The desired classes: a file, a directory, or - for standard input.")
  List<String> files = new ArrayList<>();

  @Option(
      names = "--class",
      split = ",",
      paramLabel = "NAME",
      description = "Without -f: change only the binding mode of these live classes.")
  List<String> names = new ArrayList<>();

  @Option(
      names = {"-l", "--selector"},
      paramLabel = "SELECTOR",
      description = "Without -f: of the live classes with these labels.")
  @Nullable String selector;

  @Option(names = "--all", description = "Without -f: of all live classes.")
  boolean all;

  @Option(
      names = "--binding-mode",
      paramLabel = "MODE",
      description = "Without -f: the mode to change to. Default: WaitForFirstConsumer.")
  @Nullable String mode;

  /** Reads the files anew. */
  DesiredClasses read() {
    checkArgument(
        Stream.of(!files.isEmpty(), !names.isEmpty(), selector != null, all)
                .filter(given -> given)
                .count()
            == 1,
        "say which classes are wanted, with one of -f, --class, --selector and --all");
    if (!files.isEmpty()) {
      checkArgument(
          mode == null, "--binding-mode cannot go with -f; put the mode into the manifest");
      return DesiredClasses.fromFiles(files);
    }
    String wanted = requireNonNullElse(mode, "WaitForFirstConsumer");
    if (selector != null) {
      return DesiredClasses.rebindingLabelled(wanted, selector);
    }
    return all ? DesiredClasses.rebindingAll(wanted) : DesiredClasses.rebinding(wanted, names);
  }
}
