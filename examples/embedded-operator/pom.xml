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

  <artifactId>embedded-operator</artifactId>
  <name>Trowel example: embedded operator</name>
  <description>A Java Operator SDK operator that also runs a Trowel controller.</description>

  <properties>
    <module.name>dev.trowel.examples.embedded</module.name>
    <maven.deploy.skip>true</maven.deploy.skip>
    <!-- The Java Operator SDK is built on later versions than the oldest that Trowel supports. -->
    <fabric8.version>7.9.0</fabric8.version>
    <jackson.version>2.21.4</jackson.version>
    <snakeyaml-engine.version>3.0.1</snakeyaml-engine.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>extensions-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>controller-infrastructure</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-client-api</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-model-coordination</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-model-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.javaoperatorsdk</groupId>
      <artifactId>operator-framework-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-httpclient-vertx</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>ch.qos.logback</groupId>
      <artifactId>logback-classic</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>extensions-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
