<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.crossfade</groupId>
    <artifactId>crossfade-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>it-tests</artifactId>
  <description>placeholder</description>

  <dependencies>
    <dependency>
      <groupId>dev.crossfade</groupId>
      <artifactId>upgrade-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
