<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.crossfade</groupId>
    <artifactId>crossfade-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>sandbox</artifactId>
  <description>Real multi-process Hadoop clusters on loopback, with any version per daemon.</description>

  <dependencies>
    <dependency>
      <groupId>dev.crossfade</groupId>
      <artifactId>sandbox-agent</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>eu.maveniverse.maven.mima</groupId>
      <artifactId>context</artifactId>
      <version>2.4.39</version>
    </dependency>
    <dependency>
      <groupId>eu.maveniverse.maven.mima.runtime</groupId>
      <artifactId>standalone-static</artifactId>
      <version>2.4.39</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.maven</groupId>
      <artifactId>maven-settings-builder</artifactId>
      <version>3.9.12</version>
    </dependency>
    <!-- The KDC inside Hadoop's MiniKdc, which cannot change the lifetime of tickets as it runs. -->
    <dependency>
      <groupId>org.apache.kerby</groupId>
      <artifactId>kerb-simplekdc</artifactId>
      <version>2.0.3</version>
    </dependency>
  </dependencies>
</project>
