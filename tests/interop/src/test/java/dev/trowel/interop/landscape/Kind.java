package dev.trowel.interop.landscape;

import dev.trowel.core.client.Source;
import dev.trowel.core.resource.AnyObject;
import dev.trowel.core.resource.ResourceKind;
import java.util.List;
import java.util.stream.Stream;

/** The kinds that the landscape and its tests work with, left as JSON. */
public enum Kind {
  NAMESPACE("", "v1", "Namespace", "namespaces", false),
  NODE("", "v1", "Node", "nodes", false),
  POD("", "v1", "Pod", "pods", true),
  SERVICE("", "v1", "Service", "services", true),
  SECRET("", "v1", "Secret", "secrets", true),
  CONFIG_MAP("", "v1", "ConfigMap", "configmaps", true),
  DEPLOYMENT("apps", "v1", "Deployment", "deployments", true),
  DAEMON_SET("apps", "v1", "DaemonSet", "daemonsets", true),
  LEASE("coordination.k8s.io", "v1", "Lease", "leases", true),
  STORAGE_CLASS("storage.k8s.io", "v1", "StorageClass", "storageclasses", false),
  PRIORITY_CLASS("scheduling.k8s.io", "v1", "PriorityClass", "priorityclasses", false),
  CRD("apiextensions.k8s.io", "v1", "CustomResourceDefinition", "customresourcedefinitions", false),

  SHOOT("core.gardener.cloud", "v1beta1", "Shoot", "shoots", true),
  SHOOT_STATE("core.gardener.cloud", "v1beta1", "ShootState", "shootstates", true),
  SEED("core.gardener.cloud", "v1beta1", "Seed", "seeds", false),
  CLOUD_PROFILE("core.gardener.cloud", "v1beta1", "CloudProfile", "cloudprofiles", false),
  BACKUP_BUCKET("core.gardener.cloud", "v1beta1", "BackupBucket", "backupbuckets", false),
  INSTALLATION(
      "core.gardener.cloud", "v1beta1", "ControllerInstallation", "controllerinstallations", false),

  INFRASTRUCTURE("Infrastructure", "infrastructures", true),
  CONTROL_PLANE("ControlPlane", "controlplanes", true),
  WORKER("Worker", "workers", true),
  NETWORK("Network", "networks", true),
  OPERATING_SYSTEM_CONFIG("OperatingSystemConfig", "operatingsystemconfigs", true),
  DNS_RECORD("DNSRecord", "dnsrecords", true),
  EXTENSION("Extension", "extensions", true),
  EXTENSION_BACKUP_BUCKET("BackupBucket", "backupbuckets", false),
  EXTENSION_BACKUP_ENTRY("BackupEntry", "backupentries", false),

  MANAGED_RESOURCE(
      "resources.gardener.cloud", "v1alpha1", "ManagedResource", "managedresources", true),
  MACHINE("machine.sapcloud.io", "v1alpha1", "Machine", "machines", true),
  MACHINE_CLASS("machine.sapcloud.io", "v1alpha1", "MachineClass", "machineclasses", true),
  MACHINE_DEPLOYMENT(
      "machine.sapcloud.io", "v1alpha1", "MachineDeployment", "machinedeployments", true),

  ETCD("druid.gardener.cloud", "v1alpha1", "Etcd", "etcds", true),
  ETCD_COPY(
      "druid.gardener.cloud", "v1alpha1", "EtcdCopyBackupsTask", "etcdcopybackupstasks", true),
  PROMETHEUS("monitoring.coreos.com", "v1", "Prometheus", "prometheuses", true);

  private static final String EXTENSIONS = "extensions.gardener.cloud";

  @SuppressWarnings("ImmutableEnumChecker") // A kind does not change.
  public final ResourceKind<AnyObject> resource;

  Kind(String extensionKind, String plural, boolean namespaced) {
    this(EXTENSIONS, "v1alpha1", extensionKind, plural, namespaced);
  }

  Kind(String group, String version, String kind, String plural, boolean namespaced) {
    resource = ResourceKind.untyped(group, version, kind, plural, namespaced);
  }

  /** The kinds that extensions serve. */
  public static List<Kind> ofExtensions() {
    return Stream.of(values()).filter(kind -> kind.resource.group().equals(EXTENSIONS)).toList();
  }

  public Source<AnyObject> all() {
    return Source.all(resource);
  }

  public Source<AnyObject> in(String namespace) {
    return all().in(namespace);
  }
}
