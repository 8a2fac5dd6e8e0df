<?xml version="1.0" encoding="UTF-8"?>
<!--
  Wins over hive-site.xml. Once that file turns Hive's own compactor off, turn ours on here.
  docs/settings.md lists every key.
-->
<configuration>
  <!--
  <property><name>hive.compactor.initiator.on</name><value>true</value></property>
  <property><name>hive.compactor.cleaner.on</name><value>true</value></property>
  <property><name>hive.compactor.worker.threads</name><value>2</value></property>
  -->
</configuration>
