name: kaijudex

x-kaijudex: &kaijudex
  build: .
  init: true
  environment:
    DATABASE_URL: postgresql://kaijudex@postgres/kaijudex
    KAIJUDEX_BACKUP_DIR: /backups/daily
    # Apart from the URL, so that it may hold any character.
    PGPASSWORD: &password ${POSTGRES_PASSWORD:-kaijudex}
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
    command: ["db", "upgrade", "--backup-dir", "/backups"]
    # A file that a command names is in ./backups. Anywhere else, it would go with the container.
    working_dir: /backups
    # Docker makes ./backups as root, and a backup is for its owner's eyes only. So the command
    # runs as root, and then hands the folder to whoever owns this file, and `daily` to the bot.
    user: "0"
    entrypoint:
      - sh
      - -c
      - kaijudex "$$@"; code=$$?; find . -path ./daily -prune -o -exec chown -h --reference=../docker-compose.yml {} +; mkdir -p daily; chown 10001 daily; exit $$code
      - kaijudex
    volumes:
      - ./backups:/backups
      - ./docker-compose.yml:/docker-compose.yml:ro
    depends_on:
      postgres:
        condition: service_healthy

  bot:
    <<: *kaijudex
    restart: unless-stopped
    env_file: .env
    working_dir: / # It cannot write here, so a backup made in this service fails and is not lost.
    volumes:
      - ./backups/daily:/backups/daily
    stop_grace_period: 60s
    depends_on:
      migrate:
        condition: service_completed_successfully

volumes:
  database:
