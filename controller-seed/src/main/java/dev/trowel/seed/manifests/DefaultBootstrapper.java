package dev.trowel.seed.manifests;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Sets;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.flow.Flow;
import dev.trowel.core.flow.Task;
import dev.trowel.core.internal.shared.manifest.ManifestReader;
import dev.trowel.core.internal.shared.time.Durations;
import dev.trowel.core.model.Seed;
import dev.trowel.seed.bootstrap.BootstrapContext;
import dev.trowel.seed.bootstrap.Bootstrapper;
import dev.trowel.seed.bootstrap.GardenSecrets;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a plain cluster ready to run extensions, and applies the user's manifests to it by
 * server-side apply. It repairs drift, prunes what is no longer wanted, and removes it all again in
 * reverse order.
 *
 * <p>It never deletes Namespaces, CRDs, volumes or claims, an object with the annotation {@code
 * trowel.dev/keep}, or one that it did not create or adopt. Immutable.
 */
public final class DefaultBootstrapper implements Bootstrapper {
  /** A part of the seed cluster that is created unless it is switched off. */
  public enum Basic {
    /**
     * The namespace {@code garden}, and a label on {@code kube-system}. Without it, {@code garden}
     * must exist.
     */
    NAMESPACES("Namespaces"),
    /** The ConfigMap {@code kube-system/cluster-identity}. */
    CLUSTER_IDENTITY("Cluster identity"),
    /** Gardener's PriorityClasses. */
    PRIORITY_CLASSES("PriorityClasses"),
    /** The CRDs of the extension kinds. */
    EXTENSION_CRDS("Extension CRDs");

    /** The name of its task, and of its component in the inventory. No group can have it. */
    private final String label;

    Basic(String label) {
      this.label = label;
    }
  }

  private static final String INVENTORY = "Inventory";
  private static final String INSTALLATIONS = "ControllerInstallations";

  private final Set<Basic> basics;
  private final @Nullable Path crdDirectory;
  private final List<ManifestGroup> groups;
  private final Duration timeout;

  private DefaultBootstrapper(Builder builder) {
    basics = Sets.immutableEnumSet(builder.basics);
    crdDirectory = builder.crdDirectory;
    groups = List.copyOf(builder.groups.values());
    timeout = builder.timeout;
    // Refuses an unknown dependency, or a circle.
    flow(Inventory.of(List.of(), groups).groups(), Map.of());
  }

  /** A builder that starts with all basics and no manifest groups. */
  public static Builder builder() {
    return new Builder();
  }

  @Override
  public void prepare(Seed seed) {
    checkArgument(
        seed.name().length() <= 63, "its name is longer than the 63 characters of a label");
  }

  @Override
  public void bootstrap(BootstrapContext context, GardenSecrets secrets)
      throws InterruptedException {
    ApiClient api = ApiClient.of(context.seedClient());
    SeedObjects objects = new SeedObjects(api, context.seed().name(), timeout);
    Inventory.Store store = new Inventory.Store(api, context.seed().name());
    List<Bundle> bundles = render(context, objects);
    Inventory wanted = Inventory.of(bundles, groups);

    Map<String, Task> tasks =
        new HashMap<>(Map.of(INVENTORY, flow -> store.update(stored -> stored.extendedBy(wanted))));
    bundles.forEach(bundle -> tasks.put(bundle.name(), flow -> objects.apply(bundle)));
    flow(wanted.groups(), tasks).run(context);

    objects.delete(store.read().notIn(wanted).stream().map(Inventory.Item::id).toList());
    store.update(stored -> wanted);
  }

  @Override
  public void teardown(BootstrapContext context) throws InterruptedException {
    ApiClient api = ApiClient.of(context.seedClient());
    SeedObjects objects = new SeedObjects(api, context.seed().name(), timeout);
    Inventory.Store store = new Inventory.Store(api, context.seed().name());
    Inventory inventory = store.read();
    flow(inventory.groups(), Map.of())
        .reversed(
            "Seed deletion",
            step ->
                switch (step) {
                  case INVENTORY -> Optional.of(flow -> store.delete());
                  case INSTALLATIONS ->
                      Optional.of(flow -> context.requireNoControllerInstallations());
                  default ->
                      inventory.of(step).stream().anyMatch(ObjectId::mayBeDeleted)
                          ? Optional.of(flow -> objects.delete(inventory.of(step)))
                          : Optional.empty();
                })
        .run(context);
  }

  /** Everything, before the first write. */
  private List<Bundle> render(BootstrapContext context, SeedObjects objects) {
    Seed seed = context.seed();
    Renderer renderer =
        new Renderer(
            Map.of(
                "name",
                seed.name(),
                "provider",
                seed.field(String.class, "spec", "provider", "type").orElse(""),
                "region",
                seed.field(String.class, "spec", "provider", "region").orElse(""),
                "clusterIdentity",
                context.clusterIdentity()),
            name ->
                context.imageVector().find(name, context.kubernetesVersion(), null).reference());
    List<Bundle> bundles = new ArrayList<>();
    for (Basic basic : basics) {
      bundles.add(
          new Bundle(
              basic.label,
              switch (basic) {
                case NAMESPACES -> Basics.namespaces(seed);
                case CLUSTER_IDENTITY -> Basics.identity(context.clusterIdentity());
                case PRIORITY_CLASSES -> Basics.priorityClasses();
                case EXTENSION_CRDS ->
                    (crdDirectory == null
                            ? Basics.extensionCrds()
                            : read(ManifestGroup.named("crds").withFile(crdDirectory), renderer))
                        .stream().map(Basics::protectedFromDeletion).toList();
              },
              basic == Basic.CLUSTER_IDENTITY
                  ? Bundle.IfPresent.LEAVE
                  : Bundle.IfPresent.LEAVE_FOREIGN));
    }
    for (ManifestGroup group : groups) {
      var ifPresent = group.adopts ? Bundle.IfPresent.ADOPT : Bundle.IfPresent.REFUSE_FOREIGN;
      bundles.add(new Bundle(group.name, read(group, renderer), ifPresent));
    }

    List<ObjectNode> crds =
        bundles.stream()
            .flatMap(bundle -> bundle.objects().stream())
            .filter(object -> ObjectId.of(object).definesKind())
            .toList();
    Map<ObjectId, String> owners = new HashMap<>();
    for (Bundle bundle : bundles) {
      for (ObjectNode object : bundle.objects()) {
        objects.place(object, crds);
        String earlier = owners.put(ObjectId.of(object), bundle.name());
        checkState(
            earlier == null,
            "%s is given twice, in \"%s\" and in \"%s\"",
            ObjectId.of(object),
            earlier,
            bundle.name());
      }
    }
    return bundles;
  }

  private static List<ObjectNode> read(ManifestGroup group, Renderer renderer) {
    List<ObjectNode> objects = new ArrayList<>();
    for (Path file : group.files) {
      ManifestReader.read(
          file.toAbsolutePath().toString(),
          InputStream.nullInputStream(),
          manifest -> objects.add(renderer.render(manifest)));
    }
    return objects;
  }

  /** The one graph of both directions. A step without a task is skipped. */
  private static Flow flow(Map<String, List<String>> groups, Map<String, Task> tasks) {
    Flow.Builder flow = Flow.named("Seed reconciliation");
    BiConsumer<String, List<String>> add =
        (step, after) ->
            Optional.ofNullable(tasks.get(step))
                .ifPresentOrElse(
                    task -> flow.add(step, task, after.toArray(String[]::new)),
                    () -> flow.skip(step, after.toArray(String[]::new)));
    List<String> middle =
        Stream.of(Basic.values())
            .filter(basic -> basic != Basic.NAMESPACES)
            .map(basic -> basic.label)
            .toList();
    // Namespaces are never deleted, so they can come before the inventory that lives in one.
    add.accept(Basic.NAMESPACES.label, List.of());
    add.accept(INVENTORY, List.of(Basic.NAMESPACES.label));
    middle.forEach(step -> add.accept(step, List.of(INVENTORY)));
    add.accept(INSTALLATIONS, middle);
    Map<String, List<String>> left = new TreeMap<>(groups);
    while (!left.isEmpty()) {
      String next =
          left.keySet().stream()
              .filter(group -> Collections.disjoint(requireNonNull(left.get(group)), left.keySet()))
              .findFirst()
              .orElseThrow(
                  () ->
                      new IllegalArgumentException(
                          "the groups " + left.keySet() + " depend on one another in a circle"));
      add.accept(
          next,
          Stream.concat(Stream.of(INSTALLATIONS), requireNonNull(left.remove(next)).stream())
              .toList());
    }
    return flow.build();
  }

  /** The options of the default bootstrapper. Not thread-safe. */
  public static final class Builder {
    private final Set<Basic> basics = EnumSet.allOf(Basic.class);
    private final Map<String, ManifestGroup> groups = new LinkedHashMap<>();
    private @Nullable Path crdDirectory;
    private Duration timeout = Duration.ofMinutes(2);

    private Builder() {}

    /** Switches a basic off. What it had created is pruned. */
    @CanIgnoreReturnValue
    public Builder without(Basic basic) {
      basics.remove(basic);
      return this;
    }

    /**
     * Takes the extension CRDs from a directory, such as one with Gardener's own, in place of
     * Trowel's.
     */
    @CanIgnoreReturnValue
    public Builder crdDirectory(Path directory) {
      crdDirectory = requireNonNull(directory, "directory");
      return this;
    }

    /** Adds a group, which is applied after the basics. */
    @CanIgnoreReturnValue
    public Builder group(ManifestGroup group) {
      checkArgument(
          groups.putIfAbsent(group.name, group) == null,
          "there are two groups named \"%s\"",
          group.name);
      return this;
    }

    /**
     * How long each basic and each group may take to become ready, or to be deleted. The default is
     * 2 minutes.
     */
    @CanIgnoreReturnValue
    public Builder timeout(Duration limit) {
      timeout = Durations.requirePositive("the timeout", limit);
      return this;
    }

    /**
     * Builds the bootstrapper.
     *
     * @throws IllegalArgumentException if a dependency is unknown or circular
     */
    public DefaultBootstrapper build() {
      return new DefaultBootstrapper(this);
    }
  }
}
