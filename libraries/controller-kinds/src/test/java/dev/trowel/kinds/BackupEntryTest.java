package dev.trowel.kinds;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trowel.core.internal.json.RawJson;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackupEntryTest {
  @ParameterizedTest
  @CsvSource({
    "shoot--dev--web--12-34, shoot--dev--web--12-34, shoot--dev--web",
    "source-shoot--dev--web--12-34, shoot--dev--web--12-34, shoot--dev--web",
    "shoot--open-source--source-web--1, shoot--open-source--source-web--1,"
        + " shoot--open-source--source-web",
    "source-source-a--1, source-a--1, source-a",
    "sources--1, sources--1, sources",
    "plain, plain, plain"
  })
  void itsNameTellsWhereTheBackupsLieAndWhoseTheyAre(
      String name, String backupName, String namespace) {
    BackupEntry entry =
        RawJson.of("{\"metadata\":{\"name\":\"" + name + "\"}}").as(BackupEntry.class);

    assertThat(entry.backupName()).isEqualTo(backupName);
    assertThat(entry.shootNamespace()).isEqualTo(namespace);
  }
}
