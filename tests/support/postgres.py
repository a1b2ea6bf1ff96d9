"""A throwaway PostgreSQL server on loopback, and throwaway databases in any server."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg
from sqlalchemy import make_url


def find_programs():
    """The folder that holds initdb, or None. Debian keeps it off the PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=""
    )
    return Path(found).parent if found else None


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Cluster:
    def __init__(self, *, durable=False):
        self._folder = Path(tempfile.mkdtemp(prefix="kaijudex-postgres-"))
        self._user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        port, password = free_port(), secrets.token_hex(8)
        self.url = f"postgresql://kaijudex:{password}@127.0.0.1:{port}/postgres"
        self._options = f"-h 127.0.0.1 -p {port} -c unix_socket_directories= -c fsync={durable}"
        (self._folder / "password").write_text(password)
        if self._user:  # PostgreSQL refuses to run as root.
            shutil.chown(self._folder, self._user)

    def __enter__(self):
        options = "-U kaijudex --pwfile password --auth md5 -E UTF8 --no-locale --no-sync"
        self._run("initdb", *options.split())
        self.start()
        return self

    def __exit__(self, *_):
        if (self._folder / "data/postmaster.pid").exists():
            self.stop()
        shutil.rmtree(self._folder)

    def start(self):
        self._run("pg_ctl", "start", "--wait", "--log", "log", "-o", self._options)

    def stop(self):
        self._run("pg_ctl", "stop", "--wait", "--mode", "fast")

    def _run(self, program, *arguments):
        command = [find_programs() / program, "-D", "data", *arguments]
        subprocess.run(
            command, cwd=self._folder, user=self._user, check=True, stdout=subprocess.DEVNULL
        )


@contextmanager
def new_database(server_url, copy_of=None):
    """Gives the URL of an empty database, or of a copy of the one at another URL."""
    name = f"kaijudex_test_{secrets.token_hex(6)}"
    template = make_url(copy_of).database if copy_of else "template0"
    with psycopg.connect(server_url, autocommit=True) as admin:
        admin.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
    try:
        yield make_url(server_url).set(database=name).render_as_string(hide_password=False)
    finally:
        with psycopg.connect(server_url, autocommit=True) as admin:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
