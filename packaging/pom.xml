<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>acidcompactor</groupId>
    <artifactId>acid-compactor-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>packaging</artifactId>
  <packaging>pom</packaging>
  <description>The tarball, the .deb and the .rpm.</description>

  <properties>
    <stage>${project.build.directory}/stage</stage>
    <home>/usr/lib/acid-compactor</home>
  </properties>

  <dependencies>
    <dependency>
      <groupId>acidcompactor</groupId>
      <artifactId>daemon</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeScope>runtime</includeScope>
              <excludeArtifactIds>daemon</excludeArtifactIds>
              <outputDirectory>${stage}/program/lib</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.2.0</version>
        <executions>
          <execution>
            <id>empty-stage</id>
            <phase>initialize</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <delete dir="${stage}"/>
              </target>
            </configuration>
          </execution>
          <execution>
            <id>tarball</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <copy file="../daemon/target/acid-compactor.jar" todir="${stage}/program"/>
                <copy todir="${stage}/conf">
                  <fileset dir="../conf"/>
                  <fileset file="../systemd/environment"/>
                </copy>
                <copy todir="${stage}/doc">
                  <fileset dir=".." includes="README.md CHANGELOG.md docs/**"/>
                  <fileset file="doc/copyright"/>
                </copy>
                <copy file="doc/changelog" todir="${stage}">
                  <filterset>
                    <filter token="VERSION" value="${project.version}"/>
                  </filterset>
                </copy>
                <gzip src="${stage}/changelog" destfile="${stage}/doc/changelog.gz"/>
                <property name="top" value="acid-compactor-${project.version}"/>
                <tar destfile="${project.build.directory}/${top}.tar.gz" compression="gzip" longfile="posix">
                  <tarfileset dir="${stage}/program" prefix="${top}"/>
                  <tarfileset dir=".." includes="bin/*" prefix="${top}" filemode="755"/>
                  <tarfileset dir=".." includes="conf/* systemd/* docs/** README.md CHANGELOG.md LICENSE" prefix="${top}"/>
                </tar>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.vafer</groupId>
        <artifactId>jdeb</artifactId>
        <version>1.15</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>jdeb</goal>
            </goals>
            <configuration>
              <skipPOMs>false</skipPOMs>
              <attach>false</attach>
              <deb>${project.build.directory}/acid-compactor_${project.version}_all.deb</deb>
              <changesOut>${stage}/acid-compactor.changes</changesOut>
              <controlDir>${project.basedir}/deb</controlDir>
              <dataSet>
                <data>
                  <type>directory</type>
                  <src>${stage}/program</src>
                  <mapper><type>perm</type><prefix>${home}</prefix></mapper>
                </data>
                <data>
                  <type>file</type>
                  <src>${project.root}/bin/acid-compactor</src>
                  <mapper><type>perm</type><prefix>${home}/bin</prefix><filemode>755</filemode></mapper>
                </data>
                <data>
                  <type>directory</type>
                  <src>${stage}/conf</src>
                  <conffile>true</conffile>
                  <mapper><type>perm</type><prefix>/etc/acid-compactor</prefix></mapper>
                </data>
                <data>
                  <type>directory</type>
                  <src>${stage}/doc</src>
                  <mapper><type>perm</type><prefix>/usr/share/doc/acid-compactor</prefix></mapper>
                </data>
                <data>
                  <type>file</type>
                  <src>${project.root}/systemd/acid-compactor.service</src>
                  <mapper><type>perm</type><prefix>/lib/systemd/system</prefix></mapper>
                </data>
                <data>
                  <type>link</type>
                  <linkName>/usr/bin/acid-compactor</linkName>
                  <linkTarget>../lib/acid-compactor/bin/acid-compactor</linkTarget>
                </data>
                <data>
                  <type>link</type>
                  <linkName>${home}/conf</linkName>
                  <linkTarget>/etc/acid-compactor</linkTarget>
                </data>
              </dataSet>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>de.dentrassi.maven</groupId>
        <artifactId>rpm</artifactId>
        <version>1.13.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>rpm</goal>
            </goals>
            <configuration>
              <packageName>acid-compactor</packageName>
              <attach>false</attach>
              <skipSigning>true</skipSigning>
              <evalHostname>false</evalHostname>
              <summary>Compactor for Apache Hive transactional tables</summary>
              <description>Takes over from the initiator, workers and cleaner of Hive, beside a Hive Metastore.</description>
              <group>Applications/Databases</group>
              <requires>
                <require>jre-17-headless</require>
                <require>/bin/bash</require>
              </requires>
              <prerequisites>
                <prerequisite>/usr/sbin/useradd</prerequisite>
              </prerequisites>
              <beforeInstallation>
                <script>getent passwd acid-compactor >/dev/null || useradd --system --user-group --home-dir /var/lib/acid-compactor --shell /sbin/nologin acid-compactor</script>
              </beforeInstallation>
              <afterInstallation>
                <script>[ ! -d /run/systemd/system ] || { systemctl daemon-reload; systemctl try-restart acid-compactor.service; } || :</script>
              </afterInstallation>
              <beforeRemoval>
                <script>[ "$1" != 0 ] || [ ! -d /run/systemd/system ] || systemctl disable --now acid-compactor.service || :</script>
              </beforeRemoval>
              <entries>
                <entry><name>${home}</name><directory>true</directory></entry>
                <entry><name>${home}/bin</name><directory>true</directory></entry>
                <entry>
                  <name>${home}</name>
                  <collect><from>${stage}/program</from></collect>
                </entry>
                <entry>
                  <name>${home}/bin/acid-compactor</name>
                  <file>${project.root}/bin/acid-compactor</file>
                  <mode>0755</mode>
                </entry>
                <entry>
                  <name>/etc/acid-compactor</name>
                  <directory>true</directory>
                  <group>acid-compactor</group>
                  <mode>0750</mode>
                </entry>
                <entry>
                  <name>/etc/acid-compactor</name>
                  <collect><from>${stage}/conf</from></collect>
                  <configuration>true</configuration>
                  <noreplace>true</noreplace>
                </entry>
                <entry><name>/usr/share/doc/acid-compactor</name><directory>true</directory></entry>
                <entry>
                  <name>/usr/share/doc/acid-compactor</name>
                  <collect><from>${stage}/doc</from></collect>
                </entry>
                <entry>
                  <name>/usr/share/doc/acid-compactor/LICENSE</name>
                  <file>${project.root}/LICENSE</file>
                </entry>
                <entry>
                  <name>/usr/lib/systemd/system/acid-compactor.service</name>
                  <file>${project.root}/systemd/acid-compactor.service</file>
                </entry>
                <entry>
                  <name>/usr/bin/acid-compactor</name>
                  <linkTo>../lib/acid-compactor/bin/acid-compactor</linkTo>
                </entry>
                <entry><name>${home}/conf</name><linkTo>/etc/acid-compactor</linkTo></entry>
              </entries>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
