package dev.trowel.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.trowel.core.Actuator;
import dev.trowel.core.Context;
import dev.trowel.core.controller.Controller;
import dev.trowel.kinds.OperatingSystemConfig;
import dev.trowel.kinds.OperatingSystemConfigController;
import java.util.UUID;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The contract finds the flaws of an operating system. {@code examples/os-extension} passes it. */
@WithSeed
class OperatingSystemContractTest {
  @ParameterizedTest
  @CsvSource({
    "none,the actuator set no USER_DATA",
    "random,a second reconcile changed what nodes get",
    "seed,restore changed what nodes get"
  })
  void findsTheFlaw(String userData, String complaint, TestSeed seed) {
    ActuatorContract<OperatingSystemConfig> contract =
        new ActuatorContract<>() {
          @Override
          protected Class<OperatingSystemConfig> kind() {
            return OperatingSystemConfig.class;
          }

          @Override
          protected String spec() {
            return "{type: flawed, purpose: provision}";
          }

          @Override
          protected Controller controller() {
            String ofThisSeed = UUID.randomUUID().toString();
            return serving(
                () ->
                    switch (userData) {
                      case "none" -> "";
                      case "seed" -> ofThisSeed;
                      default -> UUID.randomUUID().toString();
                    });
          }
        };

    assertThatThrownBy(
            () -> {
              if (userData.equals("seed")) {
                contract.anotherSeedTakesOverTheSameResourcesFromTheSavedState(seed);
              } else {
                contract.reconcilingAgainChangesNothing(seed);
              }
            })
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining(complaint);
  }

  private static Controller serving(Supplier<String> userData) {
    return OperatingSystemConfigController.builder(
            "flawed",
            new Actuator<>() {
              @Override
              public void reconcile(OperatingSystemConfig config, Context context) {
                context.set(OperatingSystemConfig.USER_DATA, userData.get().getBytes(UTF_8));
              }

              @Override
              public void delete(OperatingSystemConfig config, Context context) {}
            })
        .build();
  }
}
