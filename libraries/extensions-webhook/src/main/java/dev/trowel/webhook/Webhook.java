package dev.trowel.webhook;

import static com.google.common.base.Preconditions.checkArgument;
import static dev.trowel.core.internal.shared.name.Names.LABEL;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableList;
import com.google.errorprone.annotations.CheckReturnValue;
import dev.trowel.core.admission.WebhookSet;
import dev.trowel.core.admission.WebhookSettings;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.internal.shared.options.Copyable;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.ExtensionClass;
import dev.trowel.core.resource.ResourceKind;
import dev.trowel.webhook.internal.Caller;
import dev.trowel.webhook.internal.TestKitAccess;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.LabelSelector;
import io.fabric8.kubernetes.api.model.LabelSelectorBuilder;
import io.fabric8.kubernetes.api.model.LabelSelectorRequirement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An admission webhook: how it is registered, and what it does with each kind. It mutates or
 * validates, never both. Get one from {@link Webhooks}. Immutable; each {@code with…} method
 * returns a copy. A kind has one handler, so a later mutator, editor or validator of a kind
 * replaces the earlier one.
 */
@CheckReturnValue
public final class Webhook extends Copyable<Webhook> implements WebhookSet {
  /** The cluster whose API server calls the webhook. */
  public enum Target {
    /** The cluster that the extension runs against, which for admission is the garden. */
    SEED,
    /** Each of the extension's shoots. */
    SHOOT
  }

  /**
   * What becomes of a write if the call fails, or if an API server fails to answer what the handler
   * looks up. A refusal blocks the write under both.
   */
  public enum FailurePolicy {
    FAIL,
    IGNORE
  }

  private static final Pattern NAME = Pattern.compile(LABEL + "(\\." + LABEL + ")*");
  private static final Pattern PATH = Pattern.compile("(/" + NAME + ")+/?");

  static {
    TestKitAccess.INSTANCE.set(
        new TestKitAccess() {
          @Override
          public String answer(Webhook webhook, String review, Caller caller) {
            return webhook.answer(review, caller);
          }

          @Override
          public Controller server(WebhookSettings settings, List<Webhook> all, Caller caller) {
            return WebhookServer.of(settings, all).calledBy(caller);
          }
        });
  }

  private final boolean mutating;
  private String name = "";
  private String path = "";
  private Target target = Target.SEED;
  private @Nullable FailurePolicy failurePolicy;
  private Duration timeout = Duration.ofSeconds(10);
  private List<String> subresources = List.of();
  private List<LabelSelector> namespaceSelectors = List.of();
  private List<LabelSelector> objectSelectors = List.of();
  private Predicate<HasMetadata> predicate = object -> true;
  private List<Handler<?>> handlers = List.of();
  private boolean specChangesOnly;

  private Webhook(boolean mutating) {
    this.mutating = mutating;
  }

  /** One that has no handler yet. */
  static Webhook mutating(String name) {
    return new Webhook(true).withName(name);
  }

  /** One that has no handler yet. */
  static Webhook validating(String name) {
    return new Webhook(false).withName(name);
  }

  /** Returns the name in flags and registrations, such as {@code controlplane}. */
  public String name() {
    return name;
  }

  /** Returns where it is served. The default is {@code /<name>}. */
  public String path() {
    return path.isEmpty() ? "/" + name : path;
  }

  /** Returns whether it mutates. If not, it validates. */
  public boolean isMutating() {
    return mutating;
  }

  /** Returns the cluster whose API server calls the webhook. The default is the seed. */
  public Target target() {
    return target;
  }

  /** Returns the failure policy. The default is to fail in the seed, and to ignore in a shoot. */
  public FailurePolicy failurePolicy() {
    if (failurePolicy != null) {
      return failurePolicy;
    }
    return target == Target.SEED ? FailurePolicy.FAIL : FailurePolicy.IGNORE;
  }

  /** Returns how long the API server waits for an answer. The default is 10 seconds. */
  public Duration timeout() {
    return timeout;
  }

  /** Returns the kinds that it has a mutator or a validator for. */
  public List<ResourceKind<?>> kinds() {
    return handlers.stream().<ResourceKind<?>>map(Handler::kind).toList();
  }

  List<String> subresources() {
    return subresources;
  }

  /**
   * Returns the namespace selectors. They are alternatives, and each is registered as its own
   * entry. An empty list means all namespaces.
   */
  public List<LabelSelector> namespaceSelectors() {
    return namespaceSelectors.stream().map(Webhook::copy).toList();
  }

  /**
   * Returns the object selectors. They are alternatives, and each is registered as its own entry.
   * An empty list means all objects.
   */
  public List<LabelSelector> objectSelectors() {
    return objectSelectors.stream().map(Webhook::copy).toList();
  }

  /**
   * Returns a copy with another name, which is a DNS name in lower case. A default path follows it.
   */
  public Webhook withName(String name) {
    checkArgument(
        NAME.matcher(name).matches(),
        "webhook \"%s\": a name is made of lower-case letters, digits, '-' and '.'",
        name);
    return copyWith(copy -> copy.name = name);
  }

  /**
   * Returns a copy that is served at a path, which gains a leading slash. Empty means the default.
   */
  public Webhook withPath(String path) {
    String absolute = path.isEmpty() || path.startsWith("/") ? path : "/" + path;
    checkArgument(
        absolute.isEmpty() || PATH.matcher(absolute).matches(),
        "webhook %s: path \"%s\": each segment is made of lower-case letters, digits, '-' and '.'",
        name(),
        path);
    return copyWith(copy -> copy.path = absolute);
  }

  /** Returns a copy that another API server calls. */
  public Webhook withTarget(Target target) {
    return copyWith(copy -> copy.target = target);
  }

  /** Returns a copy with this policy, whatever its target. */
  public Webhook withFailurePolicy(FailurePolicy policy) {
    return copyWith(copy -> copy.failurePolicy = policy);
  }

  /** Returns a copy with a timeout of 1 to 30 whole seconds. */
  public Webhook withTimeout(Duration timeout) {
    checkArgument(
        timeout.getNano() == 0 && timeout.getSeconds() >= 1 && timeout.getSeconds() <= 30,
        "webhook %s: the timeout must be 1 to 30 whole seconds, but is %s",
        name(),
        timeout);
    return copyWith(copy -> copy.timeout = timeout);
  }

  /** Returns a copy that also sees writes to these subresources of its kinds. */
  public Webhook withSubresources(String... names) {
    for (String each : names) {
      checkArgument(each.matches(LABEL), "\"%s\" is not a subresource's name", each);
    }
    return copyWith(copy -> copy.subresources = List.of(names));
  }

  /** Returns a copy for the namespaces that match any of these; with none, for all namespaces. */
  public Webhook withNamespaceSelectors(LabelSelector... alternatives) {
    List<LabelSelector> copies = List.of(alternatives).stream().map(Webhook::copy).toList();
    return copyWith(copy -> copy.namespaceSelectors = copies);
  }

  /** Returns a copy for the namespaces that have all of these labels. */
  public Webhook withNamespaceLabels(Map<String, String> labels) {
    return withNamespaceSelectors(expressions(labels));
  }

  /**
   * Returns a copy for the namespaces where an extension is at work: the namespaces of the shoots
   * that use it for the class {@code shoot} or no class, and {@code garden} for the other classes.
   */
  public Webhook withNamespacesOfExtension(String type, Set<ExtensionClass> classes) {
    List<LabelSelector> selectors = new ArrayList<>();
    if (classes.isEmpty() || classes.contains(ExtensionClass.SHOOT)) {
      selectors.add(expressions(Map.of("extensions.gardener.cloud/" + type, "true")));
    }
    if (classes.contains(ExtensionClass.GARDEN) || classes.contains(ExtensionClass.SEED)) {
      selectors.add(expressions(Map.of("kubernetes.io/metadata.name", "garden")));
    }
    return withNamespaceSelectors(selectors.toArray(LabelSelector[]::new));
  }

  /** Returns a copy for the objects that match; with null, for all objects. */
  public Webhook withObjectSelector(@Nullable LabelSelector selector) {
    return withObjectSelectors(selector == null ? List.of() : List.of(selector));
  }

  /** Returns a copy for the objects that have all of these labels. */
  public Webhook withObjectLabels(Map<String, String> labels) {
    return withObjectSelector(
        new LabelSelectorBuilder().withMatchLabels(new TreeMap<>(labels)).build());
  }

  /**
   * Returns a copy that lets an object pass untouched unless this and all earlier predicates hold.
   */
  public Webhook withPredicate(Predicate<HasMetadata> predicate) {
    return copyWith(copy -> copy.predicate = this.predicate.and(predicate));
  }

  /**
   * Returns a copy that lets an update pass if only metadata or status change, so that an object
   * which is no longer valid can still lose its finalizers. With false, handlers see every update.
   */
  public Webhook withSpecChangesOnly(boolean only) {
    return copyWith(copy -> copy.specChangesOnly = only);
  }

  /** Returns a copy that also mutates a fabric8 class. */
  public <T extends HasMetadata> Webhook withMutator(Class<T> type, Mutator<T> mutator) {
    return withMutator(type, (object, old, context) -> mutator.mutate(object, old));
  }

  /** Returns a copy that also mutates a fabric8 class. */
  public <T extends HasMetadata> Webhook withMutator(Class<T> type, Mutator.InContext<T> mutator) {
    return withHandler(true, Handler.mutating(type, mutator));
  }

  /** Returns a copy that also edits a kind. */
  public <T extends HasMetadata> Webhook withEditor(Class<T> type, Editor<T> editor) {
    return withEditor(ResourceKind.of(type), editor);
  }

  /** Returns a copy that also edits a kind. */
  public <T extends HasMetadata> Webhook withEditor(ResourceKind<T> kind, Editor<T> editor) {
    return withHandler(true, Handler.editing(kind, editor));
  }

  /** Returns a copy that also validates a kind. */
  public <T extends HasMetadata> Webhook withValidator(Class<T> type, Validator<T> validator) {
    return withValidator(type, (object, old, context) -> validator.validate(object, old));
  }

  /** Returns a copy that also validates a kind. */
  public <T extends HasMetadata> Webhook withValidator(
      Class<T> type, Validator.InContext<T> validator) {
    return withValidator(ResourceKind.of(type), validator);
  }

  /** Returns a copy that also validates a kind. */
  public <T extends HasMetadata> Webhook withValidator(
      ResourceKind<T> kind, Validator.InContext<T> validator) {
    return withHandler(false, Handler.validating(kind, validator));
  }

  /** Bad input and a failing handler give a refusal, not an exception. */
  String answer(String review, Caller caller) {
    return Review.of(review.getBytes(UTF_8)).answer(this, caller);
  }

  @Override
  public Controller server(WebhookSettings settings, List<? extends WebhookSet> all) {
    return WebhookServer.of(settings, all);
  }

  @Override
  public String toString() {
    return "webhook " + name();
  }

  Webhook withObjectSelectors(List<LabelSelector> alternatives) {
    List<LabelSelector> copies = alternatives.stream().map(Webhook::copy).toList();
    return copyWith(copy -> copy.objectSelectors = copies);
  }

  List<Handler<?>> handlers() {
    return specChangesOnly
        ? handlers.stream().<Handler<?>>map(Handler::onSpecChanges).toList()
        : handlers;
  }

  boolean selects(HasMetadata object) {
    return predicate.test(object);
  }

  private Webhook withHandler(boolean mutates, Handler<?> handler) {
    checkArgument(mutates == mutating, "%s cannot both mutate and validate", this);
    ResourceKind<?> kind = handler.kind();
    List<Handler<?>> handlers = new ArrayList<>(this.handlers);
    handlers.replaceAll(
        each -> each.handles(kind.group(), kind.version(), kind.kind()) ? handler : each);
    if (!handlers.contains(handler)) {
      handlers.add(handler);
    }
    return copyWith(copy -> copy.handlers = ImmutableList.copyOf(handlers));
  }

  private static LabelSelector expressions(Map<String, String> labels) {
    LabelSelectorBuilder selector = new LabelSelectorBuilder();
    new TreeMap<>(labels)
        .forEach(
            (key, value) ->
                selector.addToMatchExpressions(
                    new LabelSelectorRequirement(key, "In", List.of(value))));
    return selector.build();
  }

  private static LabelSelector copy(LabelSelector selector) {
    return Json.convert(selector, LabelSelector.class);
  }
}
