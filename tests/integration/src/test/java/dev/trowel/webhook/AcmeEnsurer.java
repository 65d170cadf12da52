package dev.trowel.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import dev.trowel.core.internal.shared.manifest.Yaml;
import dev.trowel.kinds.OperatingSystemConfig.File;
import dev.trowel.kinds.OperatingSystemConfig.Unit;
import dev.trowel.webhook.edit.FileContents;
import dev.trowel.webhook.edit.Flags;
import dev.trowel.webhook.edit.Items;
import dev.trowel.webhook.edit.UnitFile;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;

/** An Ensurer such as a provider has, and objects for it. */
final class AcmeEnsurer implements Ensurer {
  static final String KUBELET = sample("kubelet.yaml");
  static final String API_SERVER = sample("kube-apiserver.yaml");
  static final String NODE = node(KUBELET);

  @Override
  public void kubeApiServer(Deployment deployment, EnsurerContext<Deployment> context) {
    Container server = Items.containers(deployment).get("kube-apiserver");
    Flags.of(server).remove("--cloud-config").set("--cloud-provider", "external");
    Items.mounts(server).remove("obsolete");
    Items.volumes(deployment).remove("obsolete");
  }

  @Override
  public void kubeletService(UnitFile unit, EnsurerContext<UnitFile> context) {
    unit.editFlags(flags -> flags.set("--cloud-provider", "external"));
  }

  @Override
  public void kubeletConfiguration(ObjectNode config, EnsurerContext<ObjectNode> context) {
    config.put("maxPods", 64);
  }

  @Override
  public void files(Items<File> files, EnsurerContext<List<File>> context) {
    files.put(FileContents.file("/opt/bin/mtu.sh", 0755, "true\n"));
  }

  @Override
  public void units(Items<Unit> units, EnsurerContext<List<Unit>> context) {
    units.put(new Unit("mtu.service", null, true, "[Service]\n", List.of(), List.of()));
  }

  /** The OperatingSystemConfig with this configuration of the kubelet. */
  static String node(String kubelet) {
    return sample("node.yaml").replace("data: KUBELET", "data: " + base64(kubelet));
  }

  static String base64(String text) {
    return Base64.getEncoder().encodeToString(text.getBytes(UTF_8));
  }

  static ObjectNode parse(String yaml) {
    return Yaml.object("sample", yaml);
  }

  private static String sample(String name) {
    try {
      return Resources.toString(Resources.getResource("control-plane/" + name), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
