package dev.trowel.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.core.json.Json;
import dev.trowel.core.model.Shoot;
import java.util.Base64;
import java.util.Random;
import java.util.stream.IntStream;

/** Objects of a realistic size and shape. */
final class Fixtures {
  private static final String TIME = "2026-01-01T00:00:00Z";

  /** How the profiles in a seed's Clusters differ. */
  enum Variety {
    /** Each is one of three. */
    THREE,
    /** Each is one of three with entries of its own, as a NamespacedCloudProfile gives. */
    NAMESPACED,
    /** No two have an image id in common. */
    UNRELATED
  }

  private Fixtures() {}

  /** A copy with its own name, a further machine type, and three changed images. */
  static ObjectNode namespaced(ObjectNode parent, String name) {
    ObjectNode profile = parent.deepCopy();
    profile.withObject("/metadata").put("name", name);
    Random random = new Random(name.hashCode());
    ArrayNode types = profile.withArray("/spec/machineTypes");
    types.insertObject(random.nextInt(types.size())).put("name", name + "-type");
    ArrayNode images = profile.withArray("/spec/providerConfig/images");
    for (int i = 0; i < 3; i++) {
      ((ObjectNode) images.get(random.nextInt(images.size()))).put("id", name + "-image");
    }
    return profile;
  }

  /** Half machine types and half image ids, which differ between profiles and compress badly. */
  static ObjectNode profile(String name, int kilobytes) {
    ObjectNode profile = gardenObject("CloudProfile", name);
    ObjectNode spec = profile.putObject("spec");
    spec.putObject("kubernetes").putArray("versions").addObject().put("version", "1.34.1");
    ArrayNode types = spec.putArray("machineTypes");
    ArrayNode images = spec.putObject("providerConfig").putArray("images");
    Random random = new Random(name.hashCode());
    for (int size = 0, i = 0; size < kilobytes * 1024; i++) {
      size +=
          types
                  .addObject()
                  .put("name", "type-" + i)
                  .put("cpu", Integer.toString(2 << (i % 7)))
                  .put("memory", (8 << (i % 7)) + "Gi")
                  .put("usable", true)
                  .put("architecture", "amd64")
                  .toString()
                  .length()
              + images
                  .addObject()
                  .put("region", "region-" + i % 30)
                  .put("version", "15." + i / 30)
                  .put("id", "image-" + Long.toHexString(random.nextLong()))
                  .toString()
                  .length();
    }
    return profile;
  }

  /** About 2 KB, and 0.2 KB more for each condition. */
  static ObjectNode shoot(String name, String profile, int conditions) {
    ObjectNode shoot = gardenObject("Shoot", name);
    ObjectNode spec = shoot.putObject("spec").put("seedName", "seed").put("region", "region-1");
    spec.putObject("cloudProfile").put("name", profile);
    spec.putObject("kubernetes").put("version", "1.34.1");
    spec.putObject("networking").put("nodes", "10.250.0.0/16").put("pods", "100.96.0.0/11");
    ArrayNode pools = spec.putObject("provider").put("type", "scripted").putArray("workers");
    for (int i = 0; i < 3; i++) {
      ObjectNode pool =
          pools.addObject().put("name", "pool-" + i).put("minimum", 1).put("maximum", 9);
      pool.putObject("machine")
          .put("type", "type-" + i)
          .putObject("image")
          .put("name", "os")
          .put("version", "15.1");
      pool.putArray("zones").add("zone-a").add("zone-b").add("zone-c");
      for (int label = 0; label < 8; label++) {
        pool.withObjectProperty("labels").put("example.com/label-" + label, name);
      }
    }
    ObjectNode status = shoot.putObject("status");
    status
        .putObject("lastOperation")
        .put("type", "Reconcile")
        .put("state", "Processing")
        .put("lastUpdateTime", TIME);
    for (int i = 0; i < conditions; i++) {
      status
          .withArrayProperty("conditions")
          .addObject()
          .put("type", "Check" + i)
          .put("status", "True")
          .put("reason", "Healthy")
          .put("message", "All components are healthy and have been for some time.")
          .put("lastUpdateTime", TIME)
          .put("lastTransitionTime", TIME);
    }
    return shoot;
  }

  /** About 7 KB, with as many flags and volumes as Gardener's has. */
  static ObjectNode apiServer() {
    ObjectNode deployment = named("kube-apiserver");
    deployment.withObject("/spec/selector/matchLabels").put("role", "apiserver");
    deployment.withObject("/spec/template/metadata/labels").put("role", "apiserver");
    ObjectNode pod = deployment.withObject("/spec/template/spec");
    ObjectNode container =
        pod.putArray("containers").addObject().put("name", "kube-apiserver").put("image", "api:1");
    for (int i = 0; i < 60; i++) {
      container
          .withArrayProperty("args")
          .add("--setting-%d=/srv/kubernetes/setting/value".formatted(i));
    }
    for (int i = 0; i < 20; i++) {
      String name = "certificate-" + i;
      container
          .withArrayProperty("volumeMounts")
          .addObject()
          .put("name", name)
          .put("mountPath", "/srv/kubernetes/" + name);
      pod.withArrayProperty("volumes")
          .addObject()
          .put("name", name)
          .putObject("secret")
          .put("secretName", name + "-1a2b3c4d");
      deployment
          .withObject("/spec/template/metadata/annotations")
          .put("reference.resources.gardener.cloud/secret-" + i, name + "-1a2b3c4d");
    }
    return deployment;
  }

  /** An OperatingSystemConfig of about 42 KB, with the kubelet's configuration among its files. */
  static ObjectNode nodeConfig() {
    ObjectNode config = named("pool-0");
    ObjectNode spec = config.putObject("spec").put("type", "os").put("purpose", "reconcile");
    String kubelet =
        "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\nmaxPods: 110\n"
            + "featureGates:\n"
            + IntStream.range(0, 70).mapToObj("  Feature%d: true\n"::formatted).collect(joining());
    for (int i = 0; i < 16; i++) {
      String text = i == 0 ? kubelet : "echo a line of a script\n".repeat(70);
      spec.withArrayProperty("files")
          .addObject()
          .put("path", i == 0 ? "/var/lib/kubelet/config/kubelet" : "/opt/bin/script-" + i)
          .withObject("/content/inline")
          .put("encoding", "b64")
          .put("data", Base64.getEncoder().encodeToString(text.getBytes(UTF_8)));
      spec.withArrayProperty("units")
          .addObject()
          .put("name", i == 0 ? "kubelet.service" : "unit-" + i + ".service")
          .put("content", "[Service]\n" + "Environment=NAME=a-value\n".repeat(15));
    }
    return config;
  }

  static ObjectNode named(String name) {
    return Json.object().set("metadata", Json.object().put("name", name));
  }

  private static ObjectNode gardenObject(String kind, String name) {
    return named(name).put("apiVersion", Shoot.GROUP + "/" + Shoot.VERSION).put("kind", kind);
  }
}
