<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.crossfade</groupId>
    <artifactId>crossfade-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>roll</artifactId>
  <description>Restarts a cluster onto another Hadoop, and rehearses that in a sandbox.</description>

  <properties>
    <!-- No other module is left to build beside this one. -->
    <forkCount>2</forkCount>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.crossfade</groupId>
      <artifactId>jobs</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.crossfade</groupId>
      <artifactId>checks</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.crossfade</groupId>
      <artifactId>image-loader</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.crossfade</groupId>
      <artifactId>sandbox</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.crossfade</groupId>
      <artifactId>rehearsal-jobs</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.crossfade</groupId>
      <artifactId>runtime-selector</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.crossfade</groupId>
      <artifactId>cluster</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
