<?xml version="1.0" encoding="UTF-8"?>
<!-- How "acid-compactor run" logs. A logback.xml beside your acid-compactor-site.xml wins. -->
<configuration>
  <appender name="text" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder>
      <charset>UTF-8</charset>
      <!-- %X gives table, partition and compaction. Users' text must not start a line of its own. -->
      <pattern>%d{"yyyy-MM-dd'T'HH:mm:ss.SSSXXX"} %-5level %replace(%replace([%X] ){'^\[\] ', ''}%msg){'\p{Cc}', ' '}%n</pattern>
    </encoder>
  </appender>

  <appender name="json" class="ch.qos.logback.core.ConsoleAppender">
    <target>System.err</target>
    <encoder class="ch.qos.logback.classic.encoder.JsonEncoder">
      <withFormattedMessage>true</withFormattedMessage>
      <withMessage>false</withMessage>
      <withArguments>false</withArguments>
      <withContext>false</withContext>
      <withSequenceNumber>false</withSequenceNumber>
      <withNanoseconds>false</withNanoseconds>
    </encoder>
  </appender>

  <!-- DEBUG adds why each partition is not due. -->
  <logger name="acidcompactor" level="INFO"/>
  <!-- Everything that is published or deleted. Give it an appender to keep it apart. -->
  <logger name="acidcompactor.audit" level="INFO"/>
  <logger name="org.apache.hadoop.util.NativeCodeLoader" level="ERROR"/>
  <logger name="org.apache.thrift" level="ERROR"/>

  <root level="WARN">
    <!-- The value of acid.compactor.log.format. -->
    <appender-ref ref="${format:-text}"/>
  </root>
</configuration>
