package dev.trowel.storageclass;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  @Test
  void decisionsHaveNoClientClockOrLogger() {
    noClasses()
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "io.fabric8.kubernetes.client..",
            "dev.trowel.core.client",
            "dev.trowel.core.reconcile",
            "org.slf4j..",
            "java.time..",
            "dev.trowel.storageclass")
        .check(
            new ClassFileImporter()
                .importPackages(
                    "dev.trowel.storageclass.internal", "dev.trowel.storageclass.plan"));
  }
}
