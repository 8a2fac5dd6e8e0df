<?xml version="1.0" encoding="UTF-8"?>
<!-- Not in hive-site.xml, whose other readers do not have this class. -->
<configuration>
  <property>
    <name>fs.file.impl</name>
    <value>acidcompactor.sandbox.fs.NonForkingFileSystem</value>
  </property>
</configuration>
