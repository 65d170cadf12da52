<archetype-descriptor xmlns="http://maven.apache.org/plugins/maven-archetype-plugin/archetype-descriptor/1.1.0"
                      name="provider-archetype">
  <requiredProperties>
    <!-- A provider serves Infrastructures. A service serves Extensions, by deploying components. -->
    <requiredProperty key="flavour">
      <defaultValue>provider</defaultValue>
    </requiredProperty>
    <!-- The value of spec.type that it serves. -->
    <requiredProperty key="providerType">
      <defaultValue>${artifactId.replaceFirst("^.*provider-|^.*extension-", "")}</defaultValue>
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
