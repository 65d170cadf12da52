package dev.trowel.storageclass;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.internal.shared.name.Names;
import dev.trowel.storageclass.internal.Rules;
import dev.trowel.storageclass.plan.ImmutableField;
import dev.trowel.storageclass.plan.MigrationReport;
import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Makes a cluster's StorageClasses match the desired ones, replacing those whose immutable fields
 * differ. At every instant a class or its journal exists, and a later run finishes what an earlier
 * one began. Two runs may work on one cluster at once.
 *
 * <p>No method throws for anything that the cluster does; the report says it. An interrupt keeps
 * further replacements from starting, and never stops one halfway. Immutable and thread-safe.
 */
public final class StorageClassMigration {
  final Rules rules;
  final String journalNamespace;
  final Duration patience;

  private StorageClassMigration(Builder builder) {
    this.rules = new Rules(Set.copyOf(builder.driving), builder.skipped, builder.replaceManaged);
    this.journalNamespace = builder.journalNamespace;
    this.patience = builder.patience;
  }

  /**
   * One that creates a missing class, replaces one whose binding mode differs, and skips {@code
   * kubernetes.io/azure-file}.
   */
  public static StorageClassMigration standard() {
    return builder().build();
  }

  /** For other settings. */
  public static Builder builder() {
    return new Builder();
  }

  /**
   * Says what {@link #apply} would do, and has the server check each change in a dry run. It
   * changes nothing.
   */
  public MigrationReport plan(TargetCluster cluster, DesiredClasses desired) {
    return cluster.visit(
        api ->
            new ClusterRun(this, api, desired, name -> Optional.empty()).report(ClusterRun::plan));
  }

  /** Finishes all interrupted replacements, and then makes the changes, one class at a time. */
  public MigrationReport apply(TargetCluster cluster, DesiredClasses desired) {
    return apply(cluster, desired, name -> Optional.empty());
  }

  /** Only finishes all interrupted replacements. */
  public MigrationReport recover(TargetCluster cluster) {
    return apply(cluster, DesiredClasses.none());
  }

  /** The veto says why the replacement of a class may not start. */
  MigrationReport apply(
      TargetCluster cluster, DesiredClasses desired, Function<String, Optional<String>> veto) {
    return cluster.visit(api -> new ClusterRun(this, api, desired, veto).report(ClusterRun::apply));
  }

  /** The settings of a migration. Not thread-safe. */
  public static final class Builder {
    private final Set<ImmutableField> driving = EnumSet.of(ImmutableField.VOLUME_BINDING_MODE);
    private Set<String> skipped = Set.of("kubernetes.io/azure-file");
    private boolean replaceManaged;
    private String journalNamespace = "kube-system";
    private Duration patience = Duration.ofSeconds(30);

    private Builder() {}

    /** Further fields whose difference replaces a class. The binding mode always does. */
    @CanIgnoreReturnValue
    public Builder replaceOn(ImmutableField... fields) {
      driving.addAll(List.of(fields));
      return this;
    }

    /** The provisioners whose classes are neither created nor replaced, in place of the default. */
    @CanIgnoreReturnValue
    public Builder skipProvisioners(String... provisioners) {
      skipped = Set.copyOf(List.of(provisioners));
      return this;
    }

    /**
     * Also replaces classes that Gardener's resource manager or the addon manager would change
     * back. Off by default.
     */
    @CanIgnoreReturnValue
    public Builder replaceManaged(boolean replace) {
      replaceManaged = replace;
      return this;
    }

    /**
     * Where the journals are kept. Whoever can write ConfigMaps there can have a class created. The
     * default is {@code kube-system}.
     */
    @CanIgnoreReturnValue
    public Builder journalNamespace(String namespace) {
      Names.requireLabel(namespace, "a namespace");
      journalNamespace = namespace;
      return this;
    }

    /** How long the create is retried while the class is absent. The default is 30 seconds. */
    @CanIgnoreReturnValue
    public Builder createTimeout(Duration limit) {
      checkArgument(!limit.isNegative(), "the timeout must not be negative, but is %s", limit);
      patience = limit;
      return this;
    }

    /** The migration. */
    public StorageClassMigration build() {
      return new StorageClassMigration(this);
    }
  }
}
