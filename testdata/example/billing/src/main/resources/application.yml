spring:
  application:
    name: billing
  threads:
    virtual:
      enabled: true
  datasource:
    url: jdbc:postgresql://db:5432/shop
