<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, whose versions of other libraries would override those of a host. -->
  <groupId>dev.trowel</groupId>
  <artifactId>extensions-bom</artifactId>
  <version>0.1.0-SNAPSHOT</version>
  <packaging>pom</packaging>
  <name>Trowel BOM</name>
  <description>The versions of Trowel's libraries.</description>
  <inceptionYear>2026</inceptionYear>

  <developers>
    <developer>
      <name>The Trowel authors</name>
    </developer>
  </developers>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.trowel</groupId>
        <artifactId>extensions-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.trowel</groupId>
        <artifactId>extensions-runner</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.trowel</groupId>
        <artifactId>extensions-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.trowel</groupId>
        <artifactId>controller-infrastructure</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.trowel</groupId>
        <artifactId>controller-kinds</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.trowel</groupId>
        <artifactId>extensions-components</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.trowel</groupId>
        <artifactId>extensions-webhook</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.trowel</groupId>
        <artifactId>extensions-actuators</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.trowel</groupId>
        <artifactId>controller-healthcheck</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.trowel</groupId>
        <artifactId>controller-maintenance</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.trowel</groupId>
        <artifactId>controller-seed</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.trowel</groupId>
        <artifactId>controller-csimigration</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.trowel</groupId>
        <artifactId>storageclass-migration</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
