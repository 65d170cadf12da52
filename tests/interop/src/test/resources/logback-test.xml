<configuration>
  <appender name="file" class="ch.qos.logback.core.FileAppender">
    <file>${INTEROP_WORK}/logs/harness.log</file>
    <encoder><pattern>%d{HH:mm:ss.SSS} %level %logger{0} %msg%n</pattern></encoder>
  </appender>
  <root level="WARN"><appender-ref ref="file"/></root>
</configuration>
