<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.crossfade</groupId>
    <artifactId>crossfade-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>sandbox</artifactId>
  <description>Real multi-process Hadoop clusters on loopback, with any version per daemon.</description>

  <dependencies>
    <dependency>
      <groupId>dev.crossfade</groupId>
      <artifactId>cluster</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.crossfade</groupId>
      <artifactId>loopback-agent</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- The KDC inside Hadoop's MiniKdc, which cannot change the lifetime of tickets as it runs. -->
    <dependency>
      <groupId>org.apache.kerby</groupId>
      <artifactId>kerb-simplekdc</artifactId>
      <version>2.0.3</version>
    </dependency>
  </dependencies>
</project>
