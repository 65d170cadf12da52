<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{20} %X{name} %msg%n</pattern>
    </encoder>
  </appender>
  <!-- Without this file the level is DEBUG, where cloud SDKs print their tokens. -->
  <root level="info">
    <appender-ref ref="console"/>
  </root>
</configuration>
