<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>acidcompactor</groupId>
    <artifactId>acid-compactor-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>sandbox-control</artifactId>
  <description>Starts, finds, queries and stops the sandbox. Needs only the JDK.</description>

  <build>
    <finalName>${project.artifactId}</finalName>
  </build>
</project>
