<?xml version="1.0" encoding="UTF-8"?>
<!-- Not in hive-site.xml, whose other readers do not have these classes. -->
<configuration>
  <property>
    <name>fs.file.impl</name>
    <value>acidcompactor.sandbox.fs.NonForkingFileSystem</value>
  </property>
  <property>
    <name>fs.AbstractFileSystem.file.impl</name>
    <value>acidcompactor.sandbox.fs.NonForkingFs</value>
  </property>
</configuration>
