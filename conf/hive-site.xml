<?xml version="1.0" encoding="UTF-8"?>
<!--
  Replace this with your site's hive-site.xml, or name that with HIVE_CONF_DIR or the conf option.
  While no metastore is named, commands use the sandbox if it is running.
-->
<configuration>
  <!--
  <property><name>hive.metastore.uris</name><value>thrift://localhost:9083</value></property>
  -->
</configuration>
