<configuration>
  <!-- The provider's log would bury the story, so it goes to a file. -->
  <appender name="file" class="ch.qos.logback.core.FileAppender">
    <file>${demo.log}</file>
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %X{name} %msg%n%ex{short}</pattern>
    </encoder>
  </appender>
  <root level="info">
    <appender-ref ref="file"/>
  </root>
</configuration>
