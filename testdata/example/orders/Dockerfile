FROM eclipse-temurin:25-jre
COPY build/libs/orders.jar /app.jar
ENTRYPOINT ["java", "-jar", "/app.jar"]
