# The image of an extension or of the trowel command, with a class-data archive that its own JVM has made.
# The context is a Maven module after: mvn package dependency:copy-dependencies -DincludeScope=runtime
FROM eclipse-temurin:17-jre
ARG MAIN_CLASS
COPY target/dependency/ target/*.jar /app/lib/
# The archive holds only for this order of the jars, which a wildcard would not keep.
RUN echo "-cp $(ls -d /app/lib/*.jar | paste -sd: -)" >/app/java.args \
 && java @/app/java.args dev.trowel.runner.ClassArchive /app/classes.jsa \
 && echo "-XX:SharedArchiveFile=/app/classes.jsa -Xlog:disable ${MAIN_CLASS:?give --build-arg MAIN_CLASS}" >>/app/java.args
# Otherwise glibc keeps freed memory apart for each of many threads.
ENV MALLOC_ARENA_MAX=1
USER 65532:65532
ENTRYPOINT ["java", "@/app/java.args"]
