package dev.trowel.core.internal.runtime;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.trowel.core.internal.client.ResourceKind;
import dev.trowel.core.internal.json.RawJson;
import dev.trowel.core.resource.ApiObject;
import io.fabric8.kubernetes.api.model.GenericKubernetesResource;
import io.fabric8.kubernetes.api.model.GenericKubernetesResourceList;
import io.fabric8.kubernetes.api.model.ListMeta;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.api.model.WatchEvent;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;

/**
 * Decodes an informer's lists and events straight into our model.
 *
 * <p>fabric8's own decoding builds a tree of each object and converts that again. It also gives up
 * on a whole list if one object in it is nested too deeply. Here fabric8 sees only an {@link
 * Envelope}.
 */
final class WatchDecoder<R extends ApiObject> extends KubernetesSerialization {
  private final ResourceKind<R> kind;

  /** An object of ours, with as much metadata as an informer reads. */
  static final class Envelope extends GenericKubernetesResource {
    final ApiObject object;

    Envelope(ApiObject object) {
      this.object = object;
      ObjectMeta metadata = new ObjectMeta();
      metadata.setName(object.name());
      metadata.setNamespace(object.namespace());
      metadata.setResourceVersion(object.resourceVersion());
      setMetadata(metadata);
    }
  }

  WatchDecoder(ResourceKind<R> kind) {
    super(new ObjectMapper(), false);
    this.kind = kind;
  }

  @Override
  public <T> T unmarshal(String text, Class<T> type) {
    if (type != WatchEvent.class) {
      return super.unmarshal(text, type);
    }
    Map<String, RawJson> event = RawJson.of(text).members();
    String action = requireNonNull(event.get("type"), "the event has no type").as(String.class);
    RawJson object = requireNonNull(event.get("object"), "the event has no object");
    return type.cast(
        new WatchEvent(
            action.equals("ERROR")
                ? super.unmarshal(object.toString(), Status.class)
                : wrap(object),
            action));
  }

  @Override
  @SuppressWarnings("unchecked") // Checked against the requested type.
  public <T> T unmarshal(InputStream input, TypeReference<T> type) {
    if (type.getType() != GenericKubernetesResourceList.class) {
      return super.unmarshal(input, type);
    }
    Map<String, RawJson> page;
    try {
      page = RawJson.of(input.readAllBytes()).members();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    GenericKubernetesResourceList list = new GenericKubernetesResourceList();
    list.setMetadata(
        requireNonNull(page.get("metadata"), "the list has no metadata").as(ListMeta.class));
    list.setItems(
        page.getOrDefault("items", RawJson.of("[]")).elements().stream().map(this::wrap).toList());
    return (T) list;
  }

  private GenericKubernetesResource wrap(RawJson json) {
    return new Envelope(kind.decoder().apply(json.named("")));
  }
}
