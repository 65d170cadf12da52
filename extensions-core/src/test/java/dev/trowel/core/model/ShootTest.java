package dev.trowel.core.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.trowel.core.error.ErrorCode;
import dev.trowel.core.error.ExtensionException;
import org.junit.jupiter.api.Test;

class ShootTest {
  record Config(int size) {}

  @Test
  void purposeKubeProxyAndAutoscalingAreRead() {
    Shoot shoot =
        shoot(
            "purpose: testing, provider: {workers: [{minimum: 1, maximum: 2}]}, kubernetes:"
                + " {kubeProxy: {enabled: false, mode: IPVS}, verticalPodAutoscaler: {enabled:"
                + " true}}");

    assertThat(shoot.purpose()).contains("testing");
    assertThat(shoot.kubeProxyEnabled()).isFalse();
    assertThat(shoot.kubeProxyMode()).contains("IPVS");
    assertThat(shoot.verticalPodAutoscalerEnabled()).isTrue();
    assertThat(shoot.clusterAutoscalerEnabled()).isTrue();
  }

  @Test
  void whatIsAbsentMeansWhatItMeansToGardener() {
    Shoot shoot = shoot("provider: {workers: [{minimum: 2, maximum: 2}]}");

    assertThat(shoot.kubeProxyEnabled()).isTrue();
    assertThat(shoot("").kubeProxyEnabled()).isFalse();
    assertThat(shoot.verticalPodAutoscalerEnabled()).isFalse();
    assertThat(shoot.clusterAutoscalerEnabled()).isFalse();
    assertThat(shoot.enabledExtensions()).isEmpty();
    assertThat(shoot.resources()).isEmpty();
  }

  @Test
  void anEnabledExtensionsConfigIsReadStrictly() {
    Shoot shoot =
        shoot(
            "extensions: [{type: a, disabled: true, providerConfig: {size: 1}}, {type: b,"
                + " providerConfig: {size: 2}}, {type: c}, {type: d, providerConfig: {sice: 3}}]");

    assertThat(shoot.enabledExtensions()).containsExactly("b", "c", "d");
    assertThat(shoot.extensionConfig("a", Config.class)).isEmpty();
    assertThat(shoot.extensionConfig("b", Config.class)).contains(new Config(2));
    assertThat(shoot.extensionConfig("c", Config.class)).isEmpty();
    assertThatExceptionOfType(ExtensionException.class)
        .isThrownBy(() -> shoot.extensionConfig("d", Config.class))
        .withMessageContaining("spec.extensions[3].providerConfig.sice")
        .satisfies(e -> assertThat(e.codes()).containsExactly(ErrorCode.CONFIGURATION_PROBLEM));
  }

  private static Shoot shoot(String spec) {
    return Manifests.clusterWithShoot("spec: {" + spec + "}").shoot().orElseThrow();
  }
}
