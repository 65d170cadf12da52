package dev.trowel.cli;

import static com.google.common.base.Preconditions.checkArgument;

import dev.trowel.storageclass.SeedShoots;
import dev.trowel.storageclass.StorageClassMigration;
import dev.trowel.storageclass.plan.ImmutableField;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that say how, and on which clusters, StorageClasses are replaced. */
final class MigrationFlags {
  @Option(
      names = "--replace-on",
      split = ",",
      paramLabel = "FIELD",
      description =
          "Further fields whose difference replaces a class: provisioner, parameters,"
              + " reclaimPolicy. volumeBindingMode always does.")
  List<String> replaceOn = new ArrayList<>();

  @Option(
      names = "--skip-provisioners",
      split = ",",
      paramLabel = "NAME",
      description =
          "Leave classes of these provisioners alone; may be empty. Default:"
              + " kubernetes.io/azure-file.")
  @Nullable List<String> skipped;

  @Option(
      names = "--replace-managed",
      description =
          "Also replace classes that Gardener's resource manager or the addon manager would change"
              + " back.")
  boolean replaceManaged;

  @Option(
      names = "--journal-namespace",
      paramLabel = "NAME",
      description = "Where the journals are kept. Default: kube-system.")
  String journalNamespace = "kube-system";

  @Option(
      names = "--all-shoots",
      description = "Take the cluster for a Gardener seed, and work on its shoots instead.")
  boolean allShoots;

  @Option(
      names = "--shoot",
      split = ",",
      paramLabel = "NAME",
      description = "Like --all-shoots, but only the shoots with these names or namespaces.")
  List<String> shootNames = new ArrayList<>();

  @Option(
      names = "--shoot-selector",
      paramLabel = "SELECTOR",
      description = "Like --all-shoots, but only the shoots with these labels.")
  @Nullable String shootSelector;

  @Option(
      names = "--provider-type",
      paramLabel = "TYPE",
      description = "Like --all-shoots, but only the shoots of this provider.")
  @Nullable String providerType;

  @Option(
      names = "--parallel",
      paramLabel = "N",
      description = "How many shoots are worked on at once. Default: 5.")
  @Nullable Integer parallel;

  @Option(
      names = "--keep-going",
      description = "Go on with further shoots although a class may be absent in one.")
  boolean keepGoing;

  @Option(
      names = "--external",
      description = "Reach the shoots by their outside addresses, as from outside the seed.")
  boolean external;

  StorageClassMigration migration() {
    StorageClassMigration.Builder builder =
        StorageClassMigration.builder()
            .replaceManaged(replaceManaged)
            .journalNamespace(journalNamespace);
    for (String name : replaceOn) {
      builder.replaceOn(
          Stream.of(ImmutableField.values())
              .filter(field -> field.toString().equals(name))
              .findFirst()
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          "--replace-on: \"%s\" is none of %s"
                              .formatted(name, List.of(ImmutableField.values())))));
    }
    return (skipped == null ? builder : builder.skipProvisioners(skipped.toArray(String[]::new)))
        .build();
  }

  /** Empty if the cluster itself is meant. */
  Optional<SeedShoots> shoots() {
    if (!allShoots && shootNames.isEmpty() && shootSelector == null && providerType == null) {
      // Whoever passes these means the shoots, and must not get the seed's own classes replaced.
      checkArgument(
          !keepGoing && !external && parallel == null,
          "--parallel, --keep-going and --external need --all-shoots or another choice of shoots");
      return Optional.empty();
    }
    SeedShoots shoots = parallel == null ? SeedShoots.all() : SeedShoots.all().atOnce(parallel);
    shoots = shootNames.isEmpty() ? shoots : shoots.named(shootNames);
    shoots = shootSelector == null ? shoots : shoots.labelled(shootSelector);
    shoots = providerType == null ? shoots : shoots.ofProvider(providerType);
    shoots = keepGoing ? shoots.keepGoingAfterIncomplete() : shoots;
    return Optional.of(external ? shoots.external() : shoots);
  }
}
