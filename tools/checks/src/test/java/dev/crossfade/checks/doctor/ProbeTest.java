package dev.crossfade.checks.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProbeTest {
  /** The words are those of {@code container-executor}, in 2.7 and in 3.3. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "Requested user hdfs is banned",
        "Requested user hdfs is not whitelisted and has id 201,which is below the minimum allowed",
        "Running as root is not allowed",
        "User hdfs not found"
      })
  void aUserWhomTheExecutorRefusesIsNoFaultOfTheRuntime(String refusal) {
    String fault = "fails: initialization failed (exitCode=255) with output: main : " + refusal;

    assertThat(Probe.findingFor("hadoop3", fault))
        .asString()
        .contains("No runtime was probed", refusal.substring(0, 18), "banned.users")
        .doesNotContain("hadoop3");
  }
}
