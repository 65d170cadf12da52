<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.trowel</groupId>
    <artifactId>trowel-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>provider-archetype</artifactId>
  <name>Trowel provider archetype</name>
  <description>Generates a provider, or a service, operating system or network extension, with a test, an image build and a Helm chart.</description>

  <properties>
    <module.name>dev.trowel.archetype</module.name>
  </properties>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
        <excludes>
          <exclude>archetype-resources/pom.xml</exclude>
        </excludes>
      </resource>
      <resource>
        <directory>src/main/resources</directory>
        <includes>
          <include>archetype-resources/pom.xml</include>
        </includes>
        <filtering>true</filtering>
      </resource>
      <!-- The chart's templates and the JVM flags are those of this checkout. -->
      <resource>
        <directory>../../deploy/charts/common</directory>
        <targetPath>archetype-resources/chart/templates</targetPath>
      </resource>
      <resource>
        <directory>../../deploy/charts/extension/templates</directory>
        <excludes>
          <!-- A link to the file above. -->
          <exclude>_controller.tpl</exclude>
        </excludes>
        <targetPath>archetype-resources/chart/templates</targetPath>
      </resource>
      <resource>
        <directory>../../scripts</directory>
        <includes>
          <include>jvm.options</include>
        </includes>
        <targetPath>archetype-resources/chart</targetPath>
      </resource>
      <resource>
        <directory>../../deploy</directory>
        <includes>
          <include>Dockerfile</include>
        </includes>
        <targetPath>archetype-resources</targetPath>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <configuration>
          <useDefaultDelimiters>false</useDefaultDelimiters>
          <delimiters>
            <delimiter>@</delimiter>
          </delimiters>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
