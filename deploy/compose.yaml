# Kinscribe on PostgreSQL, Redis and S3 storage, behind HTTPS. docs/scaling.md explains it.
name: kinscribe

x-kinscribe: &kinscribe
  image: kinscribe
  pull_policy: never
  init: true
  restart: unless-stopped
  env_file:
    - path: .env
      required: false
  environment:
    KINSCRIBE_PUBLIC_URL: ${KINSCRIBE_PUBLIC_URL:?copy env.example to .env and fill it in}
    KINSCRIBE_SECRET_KEY: ${KINSCRIBE_SECRET_KEY:?}
    KINSCRIBE_DATABASE_URL: postgres://kinscribe:${POSTGRES_PASSWORD:?}@database/kinscribe
    KINSCRIBE_BROKER_URL: redis://broker
    KINSCRIBE_S3_ENDPOINT: http://storage:8333
    KINSCRIBE_S3_BUCKET: kinscribe
    KINSCRIBE_S3_REGION: us-east-1
    KINSCRIBE_S3_ACCESS_KEY: kinscribe
    KINSCRIBE_S3_SECRET_KEY: ${KINSCRIBE_S3_SECRET_KEY:?}
    KINSCRIBE_TRUSTED_PROXY: "*" # only the proxy can reach it, since it publishes no port
  depends_on:
    database:
      condition: service_healthy
    broker:
      condition: service_started
    storage:
      condition: service_started

services:
  proxy:
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443"]
    environment:
      KINSCRIBE_PUBLIC_URL: ${KINSCRIBE_PUBLIC_URL:?}
      KINSCRIBE_UPSTREAM: web:8000
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

  web:
    <<: *kinscribe
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    command: serve --host 0.0.0.0 --workers 0 --web-processes 2
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/health/')"]
      start_period: 2m

  pages:
    <<: *kinscribe
    command: worker --queues pages,gpu --processes 2

  exports:
    <<: *kinscribe
    command: worker --queues exports --processes 2

  training:
    <<: *kinscribe
    command: worker --queues training

  gpu:
    <<: *kinscribe
    profiles: [gpu]
    command: worker --queues gpu,training
    deploy:
      resources:
        reservations:
          devices:
            - {driver: nvidia, count: 1, capabilities: [gpu]}

  database:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: kinscribe
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, kinscribe]
      interval: 5s

  broker: # it holds nothing that cannot be lost
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

  storage:
    image: chrislusf/seaweedfs:4.18
    restart: unless-stopped
    command: server -dir=/data -s3 -volume.max=0 -master.volumeSizeLimitMB=1024 -master.telemetry=false
    environment:
      AWS_ACCESS_KEY_ID: kinscribe
      AWS_SECRET_ACCESS_KEY: ${KINSCRIBE_S3_SECRET_KEY:?}
    volumes: ["files:/data"]

volumes:
  certificates:
  database:
  files:
