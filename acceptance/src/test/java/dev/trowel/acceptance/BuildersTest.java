package dev.trowel.acceptance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.trowel.core.controller.Controller;
import dev.trowel.csimigration.CsiMigrationController;
import dev.trowel.maintenance.MaintenanceController;
import dev.trowel.maintenance.MaintenanceScope;
import dev.trowel.seed.SeedClientProvider;
import dev.trowel.seed.SeedController;
import dev.trowel.storageclass.DesiredClasses;
import dev.trowel.storageclass.StorageClassController;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class BuildersTest {
  static List<Function<String, Controller>> builders() {
    return List.of(
        name -> MaintenanceController.builder(MaintenanceScope.allShoots()).name(name).build(),
        name -> CsiMigrationController.builder("acme", "1.18").name(name).build(),
        name -> SeedController.builder(SeedClientProvider.inCluster(), "north").name(name).build(),
        name ->
            StorageClassController.builder(() -> DesiredClasses.fromYaml("")).name(name).build());
  }

  @ParameterizedTest
  @MethodSource("builders")
  void aControllerTakesAnyNameThatFitsIntoAFlag(Function<String, Controller> named) {
    assertThat(named.apply("second").name()).isEqualTo("second");
    assertThatIllegalArgumentException().isThrownBy(() -> named.apply("No Flag"));
  }
}
