package dev.trowel.components.managed;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Maps;
import dev.trowel.components.checksum.Unique;
import dev.trowel.components.internal.WorkloadJson;
import dev.trowel.core.error.ExtensionException;
import dev.trowel.core.resource.AnyObject;
import io.fabric8.kubernetes.api.model.Secret;
import io.fabric8.kubernetes.api.model.SecretBuilder;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The content of a ManagedResource, and how it is spread over Secrets.
 *
 * @param documents in the order of {@link Document#ORDER}
 * @param data values that are stored as they are, by key
 */
record Payload(List<Document> documents, Map<String, byte[]> data) {
  static final Payload EMPTY = new Payload(List.of(), Map.of());

  /** What the API server allows for the values of one Secret together. */
  static final int SECRET_BYTES = 1 << 20;

  private static final String KEY = "data.yaml";

  Payload plus(List<Document> more) {
    return new Payload(
        Stream.concat(documents.stream(), more.stream()).sorted(Document.ORDER).toList(), data);
  }

  /** With what its workloads need to reach the shoot, and to keep its unique objects. */
  Payload completed() {
    List<AnyObject> objects = documents.stream().map(Document::object).toList();
    Set<String> unique =
        objects.stream()
            .filter(object -> object.labels().containsKey(Unique.LABEL))
            .map(AnyObject::name)
            .collect(toSet());
    List<Document> completed = new ArrayList<>();
    for (AnyObject object : objects) {
      ObjectNode json = object.json();
      WorkloadJson.addReferences(json, unique::contains);
      WorkloadJson.addNetworkLabels(json);
      completed.add(Document.of(object.toString(), json));
    }
    return new Payload(completed, data);
  }

  /** Raises an error that starts with the owner and lists all that cannot be stored. */
  void check(String owner) {
    List<String> problems = new ArrayList<>();
    Map<Document.Id, List<Document>> byId =
        documents.stream()
            .collect(
                groupingBy(document -> document.id().resolved(), LinkedHashMap::new, toList()));
    for (List<Document> copies : byId.values()) {
      if (copies.size() > 1) {
        problems.add("%s is there %s times".formatted(copies.get(0), copies.size()));
      }
    }
    documents.forEach(document -> weigh(document.toString(), document.bytes().length, problems));
    weigh(
        "the data " + data.keySet(),
        data.values().stream().mapToLong(value -> value.length).sum(),
        problems);
    if (!problems.isEmpty()) {
      throw new ExtensionException(owner + ": " + String.join("; ", problems));
    }
  }

  /** Unique Secrets without a namespace; at least one. */
  List<Secret> secrets(String baseName) {
    List<Secret> secrets = new ArrayList<>();
    ByteArrayOutputStream stream = new ByteArrayOutputStream();
    for (Document document : documents) {
      byte[] bytes = document.bytes();
      if (stream.size() + bytes.length > SECRET_BYTES) {
        secrets.add(secret(baseName, Map.of(KEY, stream.toByteArray())));
        stream.reset();
      }
      stream.writeBytes(bytes);
    }
    if (!documents.isEmpty() || data.isEmpty()) {
      secrets.add(secret(baseName, Map.of(KEY, stream.toByteArray())));
    }
    if (!data.isEmpty()) {
      secrets.add(secret(baseName, data));
    }
    return secrets;
  }

  private static void weigh(String what, long bytes, List<String> problems) {
    if (bytes > SECRET_BYTES) {
      problems.add(
          "%s takes %s bytes, but a Secret holds only %s".formatted(what, bytes, SECRET_BYTES));
    }
  }

  private static Secret secret(String baseName, Map<String, byte[]> values) {
    return Unique.of(
        new SecretBuilder()
            .withNewMetadata()
            .withName(baseName)
            .endMetadata()
            .withType("Opaque")
            .withData(Maps.transformValues(values, Base64.getEncoder()::encodeToString))
            .build());
  }
}
