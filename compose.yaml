# PostgreSQL, a server and two workers. docs/postgresql.md says how to start them.
name: unswayed

x-unswayed: &unswayed
  build: .
  restart: unless-stopped
  depends_on:
    postgres:
      condition: service_healthy
  # The model, the providers' keys and any other setting.
  env_file:
    - path: .env
      required: false
  environment:
    UNSWAYED_DATABASE_URL: postgresql://unswayed@postgres/unswayed
    # Apart from the URL, so that it may hold any character.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    UNSWAYED_PUBLIC_URL: ${UNSWAYED_PUBLIC_URL:-http://127.0.0.1:8000}
    # Docker's networks, from which a proxy on the host reaches the server.
    FORWARDED_ALLOW_IPS: ${FORWARDED_ALLOW_IPS:-172.16.0.0/12,192.168.0.0/16}
  # Shared, for the system catalog's edits and for downloaded models.
  volumes:
    - data:/data

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: unswayed
      POSTGRES_PASSWORD: *password
    healthcheck:
      # Over TCP, since the image first runs a passing server on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=unswayed]
      interval: 2s
      retries: 30
    volumes:
      - postgres:/var/lib/postgresql/data

  server:
    <<: *unswayed
    ports:
      - 127.0.0.1:8000:8000

  worker:
    <<: *unswayed
    command: [worker]
    healthcheck:
      disable: true
    deploy:
      replicas: 2

volumes:
  data:
  postgres:
