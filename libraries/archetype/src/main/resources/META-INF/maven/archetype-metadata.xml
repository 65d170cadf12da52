<archetype-descriptor xmlns="http://maven.apache.org/plugins/maven-archetype-plugin/archetype-descriptor/1.1.0"
                      name="provider-archetype">
  <requiredProperties>
    <!-- What it serves: provider for Infrastructures, service for Extensions, os for OperatingSystemConfigs,
         or network for Networks. -->
    <requiredProperty key="flavour">
      <defaultValue>provider</defaultValue>
    </requiredProperty>
    <!-- The value of spec.type that it serves. -->
    <requiredProperty key="providerType">
      <defaultValue>${artifactId.replaceFirst("^.*provider-|^(.*extension-)?(os|networking|network)-|^.*extension-", "")}</defaultValue>
    </requiredProperty>
  </requiredProperties>
  <fileSets>
    <fileSet filtered="true" packaged="true" encoding="UTF-8">
      <directory>src/main/java</directory>
    </fileSet>
    <fileSet filtered="true" packaged="true" encoding="UTF-8">
      <directory>src/test/java</directory>
    </fileSet>
    <fileSet filtered="true" encoding="UTF-8">
      <directory>src/main/resources</directory>
      <excludes>
        <exclude>charts/**</exclude>
      </excludes>
    </fileSet>
    <fileSet encoding="UTF-8">
      <directory>src/main/resources/charts</directory>
    </fileSet>
    <fileSet encoding="UTF-8">
      <directory>src/test/resources</directory>
    </fileSet>
    <fileSet filtered="true" encoding="UTF-8">
      <directory/>
      <includes>
        <include>README.md</include>
        <include>chart/Chart.yaml</include>
        <include>chart/values.yaml</include>
      </includes>
    </fileSet>
    <fileSet encoding="UTF-8">
      <directory>chart</directory>
      <includes>
        <include>jvm.options</include>
        <include>templates/*</include>
      </includes>
    </fileSet>
    <fileSet encoding="UTF-8">
      <directory/>
      <includes>
        <include>Dockerfile</include>
      </includes>
    </fileSet>
  </fileSets>
</archetype-descriptor>
