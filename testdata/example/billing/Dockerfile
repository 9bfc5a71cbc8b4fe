FROM eclipse-temurin:25-jre
COPY build/libs/billing.jar /app.jar
ENTRYPOINT ["java", "-jar", "/app.jar"]
