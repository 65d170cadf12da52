<!-- The soak fails passes on purpose. Their logs would bury the table. -->
<configuration>
  <root level="OFF"/>
</configuration>
