<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.trowel</groupId>
    <artifactId>trowel-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../../pom.xml</relativePath>
  </parent>

  <artifactId>aws-provider-image</artifactId>
  <name>Trowel example: the AWS provider's image</name>
  <description>The AWS provider with only those parts of the SDK and of Bouncy Castle that it uses. This module's jar holds them.</description>

  <properties>
    <maven.deploy.skip>true</maven.deploy.skip>
    <maven.install.skip>true</maven.install.skip>
    <!-- The sources are the provider's, whose module checks them. -->
    <mdep.analyze.skip>true</mdep.analyze.skip>
    <shrunk.jar>${project.build.directory}/${project.build.finalName}.jar</shrunk.jar>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>aws-provider</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.trowel</groupId>
      <artifactId>extensions-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>../src/test/java</testSourceDirectory>
    <testResources>
      <testResource>
        <directory>../src/test/resources</directory>
      </testResource>
    </testResources>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <!-- The jar also keeps the few operations that only the tests call, so the tested jar is the shipped one. -->
          <skip>false</skip>
        </configuration>
      </plugin>
      <plugin>
        <groupId>com.github.wvengen</groupId>
        <artifactId>proguard-maven-plugin</artifactId>
        <version>2.7.0</version>
        <dependencies>
          <dependency>
            <groupId>com.guardsquare</groupId>
            <artifactId>proguard-base</artifactId>
            <version>7.10.0</version>
          </dependency>
          <dependency>
            <groupId>com.guardsquare</groupId>
            <artifactId>proguard-core</artifactId>
            <version>9.4.0</version>
          </dependency>
        </dependencies>
        <configuration>
          <injar>test-classes</injar>
          <outjar>${project.build.finalName}.jar</outjar>
          <outFilter>!dev/trowel/**,software/**,org/bouncycastle/**,META-INF/**</outFilter>
          <assembly>
            <inclusions>
              <inclusion>
                <!-- What these use is kept. They are not copied to the result. -->
                <groupId>dev.trowel</groupId>
                <artifactId>*</artifactId>
                <filter>**.class</filter>
              </inclusion>
              <inclusion>
                <groupId>software.amazon.awssdk</groupId>
                <artifactId>*</artifactId>
              </inclusion>
              <inclusion>
                <!-- Few of its 6,000 classes are used, but the JVM would hold an index and a manifest of all. -->
                <groupId>org.bouncycastle</groupId>
                <artifactId>*</artifactId>
                <filter>!META-INF/versions/**,!module-info.class,**.class,META-INF/LICENSE*</filter>
              </inclusion>
            </inclusions>
          </assembly>
          <libs>
            <lib>${java.home}/jmods</lib>
          </libs>
          <proguardInclude>src/main/proguard/shrink.pro</proguardInclude>
          <maxMemory>3g</maxMemory>
          <silent>true</silent>
        </configuration>
        <executions>
          <execution>
            <goals>
              <goal>proguard</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- The whole jars are left out of the launch script's class path and of the image. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <configuration>
          <excludeGroupIds>software.amazon.awssdk,org.bouncycastle</excludeGroupIds>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <workingDirectory>${project.basedir}/..</workingDirectory>
          <classpathDependencyExcludes>software.amazon.awssdk:*,org.bouncycastle:*</classpathDependencyExcludes>
          <additionalClasspathElements>${shrunk.jar}</additionalClasspathElements>
        </configuration>
        <executions>
          <execution>
            <id>default-test</id>
            <phase>integration-test</phase>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
