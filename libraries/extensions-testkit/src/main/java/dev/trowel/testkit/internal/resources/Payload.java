package dev.trowel.testkit.internal.resources;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.trowel.core.SecretData;
import dev.trowel.core.internal.shared.error.Failure;
import dev.trowel.core.internal.shared.manifest.Manifest;
import dev.trowel.core.internal.shared.manifest.ManifestReader;
import dev.trowel.core.resource.AnyObject;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeSet;
import org.brotli.dec.BrotliInputStream;

/**
 * What the Secrets of a ManagedResource hold.
 *
 * @param objects in the order in which they are applied
 * @param errors one for each document that is no mapping, and each value that could not be read to
 *     its end
 * @param incomplete one for each document that lacks an API version, a kind or a name
 */
public record Payload(
    List<AnyObject> objects, List<String> errors, List<String> incomplete, String checksum) {
  /** Helm's order. Other kinds follow. */
  private static final List<String> ORDER =
      Splitter.on(' ')
          .splitToList(
              "PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodSecurityPolicy"
                  + " PodDisruptionBudget ServiceAccount Secret ConfigMap StorageClass"
                  + " PersistentVolume PersistentVolumeClaim CustomResourceDefinition ClusterRole"
                  + " ClusterRoleBinding Role RoleBinding Service DaemonSet Pod"
                  + " ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler"
                  + " StatefulSet Job CronJob IngressClass Ingress APIService");

  /** Splits before each separator, so that a bad document does not hide the next. */
  private static final Splitter DOCUMENTS = Splitter.onPattern("(?<=\n)(?=---)");

  static Payload of(List<SecretData> secrets) {
    List<AnyObject> objects = new ArrayList<>();
    List<String> errors = new ArrayList<>();
    List<String> incomplete = new ArrayList<>();
    Hasher checksum = Hashing.sha256().newHasher();
    for (SecretData secret : secrets) {
      for (String key : new TreeSet<>(secret.keys())) {
        checksum.putBytes(secret.bytes(key));
        String source = secret + ", key " + key;
        InputStream stored = new ByteArrayInputStream(secret.bytes(key));
        try (InputStream text = key.endsWith(".br") ? new BrotliInputStream(stored) : stored) {
          for (String document : DOCUMENTS.split(new String(text.readAllBytes(), ISO_8859_1))) {
            try {
              ManifestReader.parse(
                  source,
                  new ByteArrayInputStream(document.getBytes(ISO_8859_1)),
                  manifest -> classify(manifest, objects, incomplete));
            } catch (IllegalArgumentException e) {
              errors.add(Failure.messageOf(e));
            }
          }
        } catch (IOException e) {
          errors.add(source + ": " + Failure.messageOf(e));
        }
      }
    }
    objects.sort(Comparator.comparingInt(Payload::rank));
    return new Payload(objects, errors, incomplete, checksum.hash().toString());
  }

  /** Empty for an empty document. */
  public static Optional<AnyObject> objectIn(Manifest manifest) {
    ObjectNode json = manifest.json();
    if (json.isEmpty()) {
      return Optional.empty();
    }
    checkArgument(
        json.has("apiVersion") && json.has("kind") && json.path("metadata").has("name"),
        "%s: it needs apiVersion, kind and metadata.name",
        manifest.origin());
    return Optional.of(AnyObject.of(json));
  }

  private static void classify(
      Manifest manifest, List<AnyObject> objects, List<String> incomplete) {
    try {
      objectIn(manifest).ifPresent(objects::add);
    } catch (IllegalArgumentException e) {
      incomplete.add(Failure.messageOf(e));
    }
  }

  private static int rank(AnyObject object) {
    return ORDER.contains(object.getKind()) ? ORDER.indexOf(object.getKind()) : ORDER.size();
  }
}
