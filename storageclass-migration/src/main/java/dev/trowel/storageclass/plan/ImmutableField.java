package dev.trowel.storageclass.plan;

/** The fields of a StorageClass that can be changed only by replacing it. */
public enum ImmutableField {
  /** {@code volumeBindingMode}. */
  VOLUME_BINDING_MODE("volumeBindingMode"),
  /** {@code provisioner}. */
  PROVISIONER("provisioner"),
  /** {@code parameters}. */
  PARAMETERS("parameters"),
  /** {@code reclaimPolicy}. */
  RECLAIM_POLICY("reclaimPolicy");

  private final String field;

  ImmutableField(String field) {
    this.field = field;
  }

  /** The name in a manifest. */
  @Override
  public String toString() {
    return field;
  }
}
