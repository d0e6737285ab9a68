"""A private MariaDB server for the recipes that need one."""

import contextlib
import getpass
from collections.abc import Iterator

from .site import Site, free_port

PACKAGES = ("mariadb-server-core=1:10.11.*", "mariadb-client-core=1:10.11.*")


@contextlib.contextmanager
def database(site: Site, name: str, seed: str = "") -> Iterator[int]:
    """Serves a database from `site.data`, filled by the SQL in `seed`, and yields its port on loopback.

    `name` is also the user and the password of an account that may use every database whose name starts with it.
    """
    script = site.data / "mariadb.sql"
    script.write_text(
        f"CREATE USER '{name}'@'127.0.0.1' IDENTIFIED BY '{name}';\n"
        f"GRANT ALL ON `{name}%`.* TO '{name}'@'127.0.0.1';\n"
        f"CREATE DATABASE `{name}` CHARACTER SET utf8mb4;\n"
        f"USE `{name}`;\n{seed}",
        encoding="utf-8",
    )
    flags = ["--no-defaults", f"--datadir={site.data}/mariadb", f"--user={getpass.getuser()}", "--skip-name-resolve"]
    site.run("mariadb-install-db", *flags, "--skip-test-db")
    port = free_port()
    flags += ["--bind-address=127.0.0.1", f"--port={port}", "--socket=socket", f"--init-file={script}"]
    with site.server(port, "/usr/sbin/mariadbd", *flags):
        yield port
