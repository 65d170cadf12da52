<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder><pattern>%d{HH:mm:ss.SSS} %-5level %logger{0} %msg%n</pattern></encoder>
  </appender>
  <!-- At DEBUG the SDK prints whole requests, with their tokens. -->
  <root level="INFO"><appender-ref ref="console"/></root>
</configuration>
