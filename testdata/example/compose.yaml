services:
  proxy:
    image: nginx:1.27
    ports: ["80:80"]
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro

  orders:
    build: ./orders
    deploy:
      replicas: 4

  billing:
    build: ./billing
    deploy:
      replicas: 2

  db:
    image: postgres:17
    environment:
      POSTGRES_DB: shop
      POSTGRES_PASSWORD: ${DB_PASSWORD}
