# Postgres, the API and a worker. Both secrets must be set, as in a file .env: see docs/deployment.md.
name: reibun

x-database: &database
  REIBUN_DB: postgresql://reibun@postgres/reibun
  # Apart from the URL, so that it may hold any character.
  PGPASSWORD: &password ${POSTGRES_PASSWORD:?Set it to a long secret, such as the output of openssl rand -hex 32}

x-reibun: &reibun
  build: .
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  depends_on:
    postgres:
      condition: service_healthy

services:
  postgres:
    image: postgres:15-bookworm
    environment:
      POSTGRES_USER: reibun
      POSTGRES_DB: reibun
      POSTGRES_PASSWORD: *password
    volumes:
      - postgres:/var/lib/postgresql/data
    restart: unless-stopped
    healthcheck:
      # Over TCP, which stays closed while the database is first set up.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, reibun]
      interval: 5s
      start_period: 60s

  api:
    <<: *reibun
    command: [serve, --no-jobs]
    environment:
      <<: *database
      REIBUN_ADMIN_KEY: ${REIBUN_ADMIN_KEY:?Set it to a long secret, such as the output of openssl rand -hex 32}
      REIBUN_WORKERS: ${REIBUN_WORKERS:-1}
    ports:
      - ${REIBUN_PUBLISH:-127.0.0.1:8000}:8000
    # Running requests get 30 seconds to finish.
    stop_grace_period: 40s

  worker:
    <<: *reibun
    command: [worker]
    environment: *database
    healthcheck:
      test: [CMD, python, /opt/reibun/health.py, worker]
      interval: 30s
      timeout: 10s
      start_period: 60s

volumes:
  postgres:
