name: kaijudex

x-kaijudex: &kaijudex
  build: .
  init: true
  env_file: .env
  environment:
    DATABASE_URL: postgresql://kaijudex@postgres/kaijudex
    KAIJUDEX_BACKUP_DIR: /backups/daily
    KAIJUDEX_HTTP_PORT: ${KAIJUDEX_HTTP_PORT:-8080} # For the health check. It is not published.
    # Apart from the URL, so that it may hold any character.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:-kaijudex}
  # Docker makes ./backups as root, and only a backup's owner can read it. So root hands the folder
  # to whoever owns this file, and runs kaijudex as that user. If that is the machine's own root
  # (under rootless Docker it is not), the image's user takes its place.
  user: "0"
  entrypoint:
    - sh
    - -ec
    - |
      owner=$$(stat -c %u:%g ../docker-compose.yml)
      if [ "$${owner%:*}" = 0 ] && grep -q 4294967295 /proc/self/uid_map; then owner=10001:10001; fi
      chown -hR "$$owner" .
      HOME=/nonexistent exec setpriv --reuid "$${owner%:*}" --regid "$${owner#*:}" --clear-groups --no-new-privs kaijudex "$$@"
    - kaijudex
  # A file that a command names is in ./backups. Anywhere else, it would go with the container.
  working_dir: /backups
  volumes:
    - ./backups:/backups
    - ./docker-compose.yml:/docker-compose.yml:ro
  logging: &logging
    driver: local # It rotates its files; the default driver fills the disk.

services:
  postgres:
    image: postgres:17-alpine
    restart: unless-stopped
    environment:
      POSTGRES_USER: kaijudex
      POSTGRES_PASSWORD: *password
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP: during first set-up, a temporary server answers on the socket alone.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "kaijudex"]
      interval: 3s
      retries: 40
    logging: *logging

  migrate:
    <<: *kaijudex
    command: ["db", "upgrade", "--backup-dir", "/backups/daily"]
    depends_on:
      postgres:
        condition: service_healthy

  bot:
    <<: *kaijudex
    # Discord resets the token of a bot that logs in 1,000 times in a day.
    command: ["run", "--pause-on-failure", "120"]
    restart: unless-stopped
    stop_grace_period: 60s
    healthcheck:
      test:
        - CMD-SHELL
        - no_proxy='*' python -c "from urllib.request import urlopen; urlopen('http://127.0.0.1:$$KAIJUDEX_HTTP_PORT/healthz')"
      start_period: 2m
    depends_on:
      migrate:
        condition: service_completed_successfully

volumes:
  database:
