<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.trowel</groupId>
    <artifactId>trowel-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>scripted-provider</artifactId>
  <name>Trowel example: scripted provider</name>
  <description>A provider that does what its providerConfig says, for black-box checks.</description>

  <properties>
    <module.name>dev.trowel.examples.scripted</module.name>
    <maven.deploy.skip>true</maven.deploy.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>controller-infrastructure</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>controller-kinds</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>extensions-runner</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>extensions-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>extensions-webhook</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>extensions-actuators</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-model-apps</artifactId>
    </dependency>
    <dependency>
      <groupId>io.fabric8</groupId>
      <artifactId>kubernetes-model-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
  </dependencies>
</project>
