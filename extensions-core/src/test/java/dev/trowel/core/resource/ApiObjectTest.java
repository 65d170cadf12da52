package dev.trowel.core.resource;

import static dev.trowel.core.model.Manifests.clusterWithShoot;
import static dev.trowel.core.model.Manifests.widget;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

class ApiObjectTest {
  @Test
  void fabric8sMutatorsFailInPlaceOfDoingNothing() {
    ApiObject object = widget("metadata: {finalizers: [a.b/c], ownerReferences: [{uid: o}]}");
    ApiObject owner = widget("metadata: {uid: o}");

    assertThat(
            List.<ThrowingCallable>of(
                () -> object.addFinalizer("a.b/d"),
                () -> object.removeFinalizer("a.b/c"),
                () -> object.addOwnerReference(owner),
                () -> object.removeOwnerReference(owner)))
        .allSatisfy(change -> assertThatThrownBy(change).hasMessageContaining("is immutable"));
  }

  @Test
  void objectsWithEqualJsonAreEqual() {
    assertThat(widget("spec: {a: 1, b: 2}"))
        .isEqualTo(widget("spec: {b: 2, a: 1}"))
        .hasSameHashCodeAs(widget("spec: {b: 2, a: 1}"))
        .isNotEqualTo(widget("spec: {a: 1, b: 3}"));
    assertThat(clusterWithShoot("spec: {region: a}"))
        .isEqualTo(clusterWithShoot("spec: {region: a}"))
        .isNotEqualTo(clusterWithShoot("spec: {region: b}"));
  }

  @Test
  void aFieldCanIndexLists() {
    ApiObject object = widget("spec: {pools: [null, {name: b}], byNumber: {'0': zero}}");

    assertThat(object.field(String.class, "spec", "pools", "1", "name")).contains("b");
    assertThat(object.field(String.class, "spec", "pools", "0", "name")).isEmpty();
    assertThat(object.field(String.class, "spec", "pools", "2")).isEmpty();
    assertThat(object.field(String.class, "spec", "byNumber", "0")).contains("zero");
    assertThatThrownBy(() -> object.field(Integer.class, "spec", "pools", "1", "name"))
        .hasMessage("Widget shoot--a/w: spec.pools[1].name: must be a whole number");
  }
}
