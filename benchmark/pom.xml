<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>acidcompactor</groupId>
    <artifactId>acid-compactor-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>benchmark</artifactId>
  <description>Times acid-compactor beside Hive's own compactor, on the same files.</description>

  <dependencies>
    <!-- Brings Hive 4.1, and a local file system that does not fork. -->
    <dependency>
      <groupId>acidcompactor</groupId>
      <artifactId>sandbox-server</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>io.trino.tpch</groupId>
      <artifactId>tpch</artifactId>
      <version>1.2</version>
      <!-- Hive must keep its own Guava. -->
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <finalName>${project.artifactId}</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>class-path</id>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/classpath.txt</outputFile>
              <outputEncoding>UTF-8</outputEncoding>
              <includeScope>runtime</includeScope>
              <includeTypes>jar</includeTypes>
              <excludeGroupIds>acidcompactor</excludeGroupIds>
              <!-- Log4j 2 is the one SLF4J binding. -->
              <excludeArtifactIds>slf4j-reload4j,slf4j-log4j12,logback-classic</excludeArtifactIds>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
