"""A PostgreSQL of the tests' own, on a free loopback port.

`pytest --database postgresql` gives every data folder a new database in it.
"""

import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path

from tests.programs import free_port, listening, program

MISSING = "PostgreSQL is not installed, so its tests were left out. Install `postgresql` for them."
_NAMES = count()
_URLS = {}


@cache
def programs():
    on_path = [Path(found).resolve()] if (found := shutil.which("initdb")) else []
    installed = [*on_path, *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)]
    return next((path.parent for path in installed if path.with_name("pg_ctl").exists()), None)


def url_for(home):
    """The database that goes with this data folder. Empty for SQLite."""
    if Cluster.in_use and home not in _URLS:
        _URLS[home] = Cluster.in_use.new_database()
    return _URLS.get(home, "")


def drop_for(home):
    if home in _URLS:
        Cluster.in_use.drop(_URLS.pop(home))


class Cluster:
    in_use = None

    def __init__(self, *, durable=False):
        # PostgreSQL will not run as root, and no other user can enter pytest's folders.
        self._user = "nobody" if os.geteuid() == 0 else None
        self._folder = Path(tempfile.mkdtemp(prefix="unswayed-postgres-"))
        if self._user:
            shutil.chown(self._folder, self._user)
        self._port = free_port()
        self._options = f"-p {self._port} -h 127.0.0.1 -k '' -c max_connections=300"
        self._options += "" if durable else " -c fsync=off"
        self._has_template = False

    def __enter__(self):
        self._run("initdb", "--no-sync", "-Atrust", "-Utests", "-EUTF8", "--locale=C")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self._folder)

    def start(self):
        self._run("pg_ctl", "start", "-w", "-l", "log", "-o", self._options)

    def crash(self):
        self._run("pg_ctl", "stop", "-w", "-m", "immediate")

    def url(self, name):
        return f"postgresql://tests@127.0.0.1:{self._port}/{name}"

    def empty_database(self, name=None):
        """It sorts and folds text as English does, like most in use, and unlike SQLite."""
        name = name or f"test{next(_NAMES)}"
        english = "LOCALE_PROVIDER icu ICU_LOCALE 'en-u-ka-shifted'"
        self.sql(f"CREATE DATABASE {name} TEMPLATE template0 {english}")
        return self.url(name)

    def new_database(self):
        """With the queues' tables, which take long to make."""
        from dbos import DBOS

        if not self._has_template:
            DBOS.migrate(self.empty_database("queues"))
            self._has_template = True
        name = f"test{next(_NAMES)}"
        self.sql(f"CREATE DATABASE {name} TEMPLATE queues STRATEGY file_copy")
        return self.url(name)

    def drop(self, url):
        self.sql(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")

    @contextmanager
    def pooled(self, url, **options):
        """The same database's URL, through a PgBouncer with these options."""
        port = free_port()
        options |= {"listen_addr": "127.0.0.1", "listen_port": port, "unix_socket_dir": ""}
        lines = [f"{name} = {value}" for name, value in options.items()]
        database = f"* = host=127.0.0.1 port={self._port} user=tests"
        file = self._folder / f"pgbouncer-{port}.ini"
        file.write_text(
            "\n".join(["[databases]", database, "[pgbouncer]", "auth_type = any", *lines])
        )
        with listening([program("pgbouncer"), "--quiet", file], port, user=self._user):
            yield url.replace(f":{self._port}/", f":{port}/")

    def sql(self, statement, url=None):
        import psycopg

        with psycopg.connect(url or self.url("postgres"), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def _run(self, program, *arguments):
        command = [programs() / program, "-D", self._folder / "data", *arguments]
        done = subprocess.run(
            command, user=self._user, cwd=self._folder, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
