package dev.trowel.webhook;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trowel.kinds.OperatingSystemConfig.File;
import dev.trowel.kinds.OperatingSystemConfig.Unit;
import dev.trowel.webhook.edit.Items;
import dev.trowel.webhook.edit.UnitFile;
import io.fabric8.kubernetes.api.model.apps.Deployment;
import io.fabric8.kubernetes.api.model.apps.StatefulSet;
import java.util.List;

/**
 * Adds a provider's settings to a shoot's control plane and nodes; see {@link
 * Webhooks#controlPlane}. Override the methods that you need. Only the kinds of the overridden
 * methods are registered, and only their parts are decoded. Objects that are being deleted are left
 * alone.
 *
 * <p>A method changes its argument in place, and the rules of a {@link Mutator} apply. Fields that
 * a class lacks survive, and a file or unit that is not changed keeps its bytes. For an
 * OperatingSystemConfig, the methods are called in the order in which they stand here.
 */
public interface Ensurer {
  /** Changes the Deployment {@code kube-apiserver}, or the virtual garden's. */
  default void kubeApiServer(Deployment deployment, EnsurerContext<Deployment> context)
      throws Exception {}

  /** Changes the Deployment {@code kube-controller-manager}, or the virtual garden's. */
  default void kubeControllerManager(Deployment deployment, EnsurerContext<Deployment> context)
      throws Exception {}

  /** Changes the Deployment {@code kube-scheduler}. */
  default void kubeScheduler(Deployment deployment, EnsurerContext<Deployment> context)
      throws Exception {}

  /** Changes the Deployment {@code cluster-autoscaler}. */
  default void clusterAutoscaler(Deployment deployment, EnsurerContext<Deployment> context)
      throws Exception {}

  /** Changes the Deployment {@code machine-controller-manager}. */
  default void machineControllerManager(Deployment deployment, EnsurerContext<Deployment> context)
      throws Exception {}

  /**
   * Changes the VerticalPodAutoscaler of machine-controller-manager; see {@link
   * Items#containerPolicies}.
   */
  default void machineControllerManagerVpa(ObjectNode vpa, EnsurerContext<ObjectNode> context)
      throws Exception {}

  /** Changes the Deployment {@code vpn-seed-server}. */
  default void vpnSeedServer(Deployment deployment, EnsurerContext<Deployment> context)
      throws Exception {}

  /**
   * Changes the StatefulSet that replaces the Deployment {@code vpn-seed-server} in a highly
   * available shoot.
   */
  default void vpnSeedServerStatefulSet(StatefulSet set, EnsurerContext<StatefulSet> context)
      throws Exception {}

  /** Changes the Deployment {@code gardener-resource-manager}, or the virtual garden's. */
  default void resourceManager(Deployment deployment, EnsurerContext<Deployment> context)
      throws Exception {}

  /** Changes the Etcds {@code etcd-main} and {@code etcd-events}, or the virtual garden's. */
  default void etcd(ObjectNode etcd, EnsurerContext<ObjectNode> context) throws Exception {}

  /** Changes the files in the user data of a new machine. */
  default void provisionFiles(Items<File> files, EnsurerContext<List<File>> context)
      throws Exception {}

  /** Changes the units in the user data of a new machine. */
  default void provisionUnits(Items<Unit> units, EnsurerContext<List<Unit>> context)
      throws Exception {}

  /** Changes the unit {@code kubelet.service}, if it has content. */
  default void kubeletService(UnitFile unit, EnsurerContext<UnitFile> context) throws Exception {}

  /**
   * Changes the KubeletConfiguration in {@code /var/lib/kubelet/config/kubelet}, if the file is
   * given inline, as in {@code config.put("maxPods", 64)}.
   */
  default void kubeletConfiguration(ObjectNode config, EnsurerContext<ObjectNode> context)
      throws Exception {}

  /**
   * Changes the text of {@code /etc/sysctl.d/99-k8s-general.conf}, if the file is given inline.
   *
   * @return the new text; an empty one changes nothing
   */
  default String kernelSettings(String text, EnsurerContext<String> context) throws Exception {
    return text;
  }

  /**
   * Returns the text for {@code /var/lib/kubelet/cloudprovider.conf}; an empty one changes nothing.
   */
  default String kubeletCloudProviderConfig(EnsurerContext<String> context) throws Exception {
    return "";
  }

  /** Changes the files of a running node. */
  default void files(Items<File> files, EnsurerContext<List<File>> context) throws Exception {}

  /** Changes the units of a running node. */
  default void units(Items<Unit> units, EnsurerContext<List<Unit>> context) throws Exception {}

  /** Changes the {@code spec.criConfig} of a running node, if there is one. */
  default void criConfig(ObjectNode config, EnsurerContext<ObjectNode> context) throws Exception {}
}
