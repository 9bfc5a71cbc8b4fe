spring:
  application:
    name: orders
  datasource:
    url: jdbc:postgresql://db:5432/shop
    hikari:
      maximum-pool-size: 30
      connection-timeout: 20000
