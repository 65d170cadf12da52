package dev.trowel.core;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.trowel.core.client.ApiClient;
import dev.trowel.core.client.Writer;
import dev.trowel.core.controller.Controller;
import dev.trowel.core.internal.shared.controller.ServesExtensions;
import java.time.Clock;
import java.time.Instant;
import java.util.Timer;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CORE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.trowel.core");

  @Test
  void packagesHaveNoCycles() {
    slices()
        .matching("dev.trowel.(**)")
        .should()
        .beFreeOfCycles()
        // This kind of Controller lives apart only because it is not API.
        .ignoreDependency(ServesExtensions.class, Controller.class)
        .check(CORE);
  }

  @Test
  void decisionsHaveNoClientClockOrLogger() {
    noClasses()
        .that()
        .resideInAnyPackage("..decision", "..internal.status", "..version", "..model")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.fabric8.kubernetes.client..",
            "..internal.http",
            "..reconcile",
            "..runtime",
            "org.slf4j..")
        .orShould()
        .dependOnClassesThat()
        .belongToAnyOf(Clock.class, ApiClient.class, Writer.class)
        .orShould()
        .callMethod(Instant.class, "now")
        .check(CORE);
  }

  @Test
  void theRuntimeKnowsNothingOfGardener() {
    noClasses()
        .that()
        .resideInAnyPackage("..runtime", "..reconcile", "dev.trowel.core.client")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("dev.trowel.core", "dev.trowel.core.model", "..metadata", "..lifecycle")
        .check(CORE);
  }

  @Test
  void onlyTheRuntimeMakesThreads() {
    noClasses()
        .that()
        .resideOutsideOfPackages("..runtime", "..reconcile", "..flow")
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(Thread.class, Executors.class, ThreadPoolExecutor.class, Timer.class)
        .check(CORE);
  }
}
