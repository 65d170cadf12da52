package dev.trowel.examples.aws;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdmissionFlagTest {
  @ParameterizedTest
  @CsvSource({
    "--admission,true",
    "--admission=true,true",
    "--admission true,true",
    "--admission --leader-election false,true",
    "--admission=false,false",
    "--admission false,false",
    "--leader-election=true,false"
  })
  void theToggleIsReadInEachFormThatTheRunnerAccepts(String line, boolean admission) {
    assertThat(AwsProvider.isAdmission(line.split(" "))).isEqualTo(admission);
  }
}
