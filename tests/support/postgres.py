"""A throwaway PostgreSQL or PgBouncer on loopback, and throwaway databases in any server."""

import os
import secrets
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psycopg
from sqlalchemy import make_url

# Neither program runs as root.
_USER = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None


def find_programs():
    """The folder that holds initdb, or None. Debian keeps it off the PATH."""
    found = shutil.which("initdb")
    if not found and os.name == "posix":  # Wine can see Debian's too, but cannot run it.
        found = max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default="")
    return Path(found).parent if found else None


def find_pgbouncer():
    return shutil.which("pgbouncer") or shutil.which("pgbouncer", path="/usr/sbin")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Cluster:
    def __init__(self, *, durable=False):
        self._folder = Path(tempfile.mkdtemp(prefix="kaijudex-postgres-"))
        port, password = free_port(), secrets.token_hex(8)
        self.url = f"postgresql://kaijudex:{password}@127.0.0.1:{port}/postgres"
        self._options = f"-h 127.0.0.1 -p {port} -c unix_socket_directories="
        if not durable:
            self._options += " -c fsync=off -c full_page_writes=off -c autovacuum=off"
        (self._folder / "password").write_text(password)
        if _USER:
            shutil.chown(self._folder, _USER)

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

    @contextmanager
    def frozen(self):
        """Its processes are stopped, so its sockets stay open and nothing answers."""
        server = int((self._folder / "data/postmaster.pid").read_text().split()[0])
        with psycopg.connect(self.url) as admin:
            others = "SELECT pid FROM pg_stat_activity WHERE pid <> pg_backend_pid()"
            processes = [server, *(pid for (pid,) in admin.execute(others))]
        try:
            _signal(processes, signal.SIGSTOP)
            yield
        finally:
            _signal(processes, signal.SIGCONT)

    def _run(self, program, *arguments):
        command = [find_programs() / program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=_USER, check=True, stdout=subprocess.DEVNULL)


def _signal(processes, number):
    for pid in processes:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


@contextmanager
def through_pgbouncer(url):
    """Gives the database's URL by way of a pooler that shares three sessions, by transaction."""
    direct, port = make_url(url), free_port()
    with tempfile.TemporaryDirectory(prefix="kaijudex-pgbouncer-") as folder:
        Path(folder, "users").write_text(f'"{direct.username}" "{direct.password or ""}"\n')
        Path(folder, "ini").write_text(
            f"[databases]\n* = host={direct.host} port={direct.port or 5432}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_type = md5\nauth_file = users\n"
            "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n"
        )
        if _USER:
            shutil.chown(folder, _USER)
        with subprocess.Popen([find_pgbouncer(), "-q", "ini"], cwd=folder, user=_USER) as pooler:
            try:
                while not _is_listening(port):
                    assert pooler.poll() is None, "PgBouncer did not start"
                    time.sleep(0.02)
                yield direct.set(host="127.0.0.1", port=port).render_as_string(hide_password=False)
            finally:
                pooler.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def new_database(server_url, copy_of=None):
    """Gives the URL of an empty database, or of a copy of the one at another URL."""
    name = f"kaijudex_test_{secrets.token_hex(6)}"
    template = make_url(copy_of).database if copy_of else "template0"
    with psycopg.connect(server_url, autocommit=True) as admin:
        quicker = "STRATEGY FILE_COPY" if admin.info.server_version >= 150000 else ""
        admin.execute(f"CREATE DATABASE {name} TEMPLATE {template} {quicker}")
    try:
        yield make_url(server_url).set(database=name).render_as_string(hide_password=False)
    finally:
        with psycopg.connect(server_url, autocommit=True) as admin:
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
