package dev.trowel.helm;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.CharMatcher;
import dev.trowel.components.Renderer;
import dev.trowel.components.Rendering;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.json.Json;
import dev.trowel.core.resource.AnyObject;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Renders a Helm chart from the class path as the objects of a component. Immutable and
 * thread-safe.
 *
 * <pre>{@code
 * Components.<Network>named("acme")
 *     .images(ImageVector.load("images.yaml"))
 *     .inShoot(HelmChart.load("charts/acme").withValues((network, shoot) -> values(network)));
 * }</pre>
 *
 * <p>Helm's own engine renders it, without contacting anything or storing a release. The objects
 * include the CRDs in {@code crds/}, but no hooks. Each entry under {@code images} in the chart's
 * defaults is filled in from the component's image vector. No error quotes a value.
 */
public final class HelmChart implements Renderer<Object> {
  private static final Logger LOG = LoggerFactory.getLogger(HelmChart.class);

  /** What follows the patch, as in {@code v1.33.2-gke.1}, would fail a chart's version checks. */
  private static final Pattern VERSION = Pattern.compile("v?(\\d+\\.\\d+)(\\.\\d+)?");

  private static final String KEEP = "resources.gardener.cloud/keep-object";

  private final Chart chart;
  private final String release;
  private final Engine engine;

  HelmChart(Chart chart, String release, Engine engine) {
    this.chart = chart;
    this.release = release;
    this.engine = engine;
  }

  /**
   * Reads a chart, and logs a warning if it has hooks. Call it once, at start.
   *
   * @param folder the folder with {@code Chart.yaml}, from the root of the class path
   * @throws IllegalArgumentException if there is no such chart, or it cannot be read
   */
  public static HelmChart load(String folder) {
    String location = CharMatcher.is('/').trimFrom(folder);
    ClassLoader loader =
        requireNonNullElse(
            Thread.currentThread().getContextClassLoader(), HelmChart.class.getClassLoader());
    Chart chart;
    try {
      chart =
          new Chart(
              location, ClassPathFolder.around(loader, location + "/Chart.yaml", file -> true));
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "cannot read the chart %s: %s".formatted(location, e.getMessage()), e);
    }
    List<String> hooks = chart.filesWithHooks();
    if (!hooks.isEmpty()) {
      LOG.warn(
          "The chart {} has hooks, in {}. Objects with the annotation helm.sh/hook are not"
              + " deployed.",
          location,
          String.join(", ", hooks));
    }
    return new HelmChart(chart, chart.name(), Engine.SHARED);
  }

  /** Returns a copy with this {@code .Release.Name}. The default is the chart's name. */
  public HelmChart withReleaseName(String name) {
    checkArgument(!name.isEmpty(), "a release name cannot be empty");
    return new HelmChart(chart, name, engine);
  }

  /**
   * Returns a renderer that lays values over the chart's defaults and the images.
   *
   * @param values returns a record or a map. A record's component that is null keeps the chart's
   *     default, and a map's null removes it.
   */
  public <R> Renderer<R> withValues(BiFunction<? super R, Rendering, ?> values) {
    requireNonNull(values, "values");
    return (resource, rendering) -> objects(rendering, values.apply(resource, rendering));
  }

  /** Renders the chart with its defaults and the images. */
  @Override
  public List<AnyObject> render(Object resource, Rendering rendering) throws InterruptedException {
    return objects(rendering, Map.of());
  }

  /**
   * Renders the chart outside a component, and so without an image vector, as a unit test would.
   *
   * @param values as for {@link #withValues}
   * @throws ExtensionException if a template fails. If the values break the chart's schema, it is a
   *     configuration problem.
   */
  public List<AnyObject> objects(String namespace, String kubernetesVersion, Object values)
      throws InterruptedException {
    return objects(namespace, kubernetesVersion, Json.object(), values);
  }

  private List<AnyObject> objects(Rendering rendering, Object values) throws InterruptedException {
    Images images = new Images(chart, rendering::image);
    List<AnyObject> objects =
        objects(
            rendering.targetNamespace(), rendering.kubernetesVersion(), images.values(), values);
    images.refusePlaceholders(objects, Json.tree(values));
    return objects.stream().map(HelmChart::keptIfCrd).toList();
  }

  /** The users' objects would go with a CRD, so it stays unless its chart says otherwise. */
  private static AnyObject keptIfCrd(AnyObject object) {
    if (!object.getKind().equals("CustomResourceDefinition")
        || object.annotations().containsKey(KEEP)) {
      return object;
    }
    ObjectNode json = object.json().deepCopy();
    json.withObjectProperty("metadata").withObjectProperty("annotations").put(KEEP, "true");
    return AnyObject.of(json);
  }

  private List<AnyObject> objects(
      String namespace, String kubernetesVersion, ObjectNode images, Object values)
      throws InterruptedException {
    Matcher version = VERSION.matcher(kubernetesVersion);
    checkArgument(version.lookingAt(), "\"%s\" is not a Kubernetes version", kubernetesVersion);
    checkArgument(!namespace.isEmpty(), "%s needs a namespace", chart);
    Engine.Answer answer =
        engine.render(
            new Engine.Request(
                chart,
                release,
                namespace,
                "v" + version.group(1) + requireNonNullElse(version.group(2), ".0"),
                ValuesFile.of(images),
                ValuesFile.of(requireNonNull(values, "the values are null"))));
    if (!answer.succeeded()) {
      throw HelmErrors.of(chart, answer.text());
    }
    if (Chart.mentionsHook(Json.tree(values).toString())) {
      LOG.warn(
          "The values for {} mention helm.sh/hook. Objects with that annotation are not deployed.",
          chart);
    }
    return Output.objects(chart, answer.text());
  }
}
