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
 * What a provider adds to a shoot's control plane and nodes; see {@link Webhooks#controlPlane}.
 * Override what you need: only the kinds of those methods are registered, and only their parts are
 * decoded. Objects in deletion are left alone.
 *
 * <p>A method changes its argument in place, and the rules of a {@link Mutator} apply. Fields that
 * a class lacks survive, and a file or unit that is not changed keeps its bytes. For an
 * OperatingSystemConfig, the methods are called in the order in which they stand here.
 */
public interface Ensurer {
  /** The Deployment {@code kube-apiserver}, or the virtual garden's. */
  default void kubeApiServer(Deployment deployment, EnsurerContext<Deployment> context)
      throws Exception {}

  /** The Deployment {@code kube-controller-manager}, or the virtual garden's. */
  default void kubeControllerManager(Deployment deployment, EnsurerContext<Deployment> context)
      throws Exception {}

  /** The Deployment {@code kube-scheduler}. */
  default void kubeScheduler(Deployment deployment, EnsurerContext<Deployment> context)
      throws Exception {}

  /** The Deployment {@code cluster-autoscaler}. */
  default void clusterAutoscaler(Deployment deployment, EnsurerContext<Deployment> context)
      throws Exception {}

  /** The Deployment {@code machine-controller-manager}. */
  default void machineControllerManager(Deployment deployment, EnsurerContext<Deployment> context)
      throws Exception {}

  /** The VerticalPodAutoscaler of that Deployment; see {@link Items#containerPolicies}. */
  default void machineControllerManagerVpa(ObjectNode vpa, EnsurerContext<ObjectNode> context)
      throws Exception {}

  /** The Deployment {@code vpn-seed-server}. */
  default void vpnSeedServer(Deployment deployment, EnsurerContext<Deployment> context)
      throws Exception {}

  /** The StatefulSet that takes that Deployment's place in a highly available shoot. */
  default void vpnSeedServerStatefulSet(StatefulSet set, EnsurerContext<StatefulSet> context)
      throws Exception {}

  /** The Deployment {@code gardener-resource-manager}, or the virtual garden's. */
  default void resourceManager(Deployment deployment, EnsurerContext<Deployment> context)
      throws Exception {}

  /** The Etcds {@code etcd-main} and {@code etcd-events}, or the virtual garden's. */
  default void etcd(ObjectNode etcd, EnsurerContext<ObjectNode> context) throws Exception {}

  /** The files in the user data of a new machine. */
  default void provisionFiles(Items<File> files, EnsurerContext<List<File>> context)
      throws Exception {}

  /** The units in the user data of a new machine. */
  default void provisionUnits(Items<Unit> units, EnsurerContext<List<Unit>> context)
      throws Exception {}

  /** The unit {@code kubelet.service}, if it has content. */
  default void kubeletService(UnitFile unit, EnsurerContext<UnitFile> context) throws Exception {}

  /**
   * The KubeletConfiguration in {@code /var/lib/kubelet/config/kubelet}, if that is given inline,
   * as in {@code config.put("maxPods", 64)}.
   */
  default void kubeletConfiguration(ObjectNode config, EnsurerContext<ObjectNode> context)
      throws Exception {}

  /**
   * The text of {@code /etc/sysctl.d/99-k8s-general.conf}, if that is given inline.
   *
   * @return the new text; an empty one changes nothing
   */
  default String kernelSettings(String text, EnsurerContext<String> context) throws Exception {
    return text;
  }

  /** The text for {@code /var/lib/kubelet/cloudprovider.conf}; an empty one changes nothing. */
  default String kubeletCloudProviderConfig(EnsurerContext<String> context) throws Exception {
    return "";
  }

  /** The files of a running node. */
  default void files(Items<File> files, EnsurerContext<List<File>> context) throws Exception {}

  /** The units of a running node. */
  default void units(Items<Unit> units, EnsurerContext<List<Unit>> context) throws Exception {}

  /** The {@code spec.criConfig} of a running node, if there is one. */
  default void criConfig(ObjectNode config, EnsurerContext<ObjectNode> context) throws Exception {}
}
