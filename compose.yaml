# See docs/deployment.md. Redis and MongoDB publish no port, so only these services reach them.
x-opinion: &opinion
  build: .
  restart: unless-stopped
  init: true
  stop_grace_period: 70s
  environment:
    REDIS_URL: redis://redis:6379/0
    MONGO_URI: mongodb://mongo:27017/opinion
  env_file:
    - path: .env
      required: false
  volumes:
    - home:/data
  depends_on:
    redis: { condition: service_healthy }
    mongo: { condition: service_healthy }

services:
  redis:
    image: redis:8
    command: redis-server --appendonly yes --maxmemory-policy noeviction
    restart: unless-stopped
    volumes:
      - redis:/data
    healthcheck:
      test: redis-cli ping | grep -q PONG
      interval: 5s

  mongo:
    image: mongo:8
    restart: unless-stopped
    volumes:
      - mongo:/data/db
    healthcheck:
      test: mongosh --quiet --eval "db.runCommand('ping').ok"
      interval: 10s

  worker:
    <<: *opinion
    command: run --no-website
    deploy:
      replicas: 2

  website:
    <<: *opinion
    command: serve --host 0.0.0.0 --port 8000
    ports:
      - 127.0.0.1:8000:8000

volumes:
  redis:
  mongo:
  home:
