<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.trowel</groupId>
    <artifactId>trowel-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>acceptance</artifactId>
  <name>Trowel acceptance tests</name>
  <description>Tests the charts and the docs against everything else.</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>extensions-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>extensions-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>extensions-runner</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>controller-infrastructure</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>controller-kinds</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>controller-healthcheck</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>controller-maintenance</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>controller-seed</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>cli</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>scripted-provider</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-client-api</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-model-apiextensions</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-model-apps</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-model-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <configuration>
          <!-- The docs are compiled against these, and child processes run them. -->
          <ignoredUnusedDeclaredDependencies combine.children="append">
            <dependency>dev.trowel</dependency>
          </ignoredUnusedDeclaredDependencies>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <skipIfEmpty>true</skipIfEmpty>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
