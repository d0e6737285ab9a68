"""The file that holds one login: readable by its owner alone, and ignored by git."""

import json
import re
from pathlib import Path

from selectord.client import log
from selectord.driver import Storage
from selectord.files import replace_file


class SavedLogin:
    def __init__(self, directory: Path, name: str) -> None:
        if not re.fullmatch(r"\w[\w.@-]*", name, re.ASCII):
            raise ValueError(f"a session's name is made of letters, digits and . _ @ -, which {name!r} is not")
        self._path = directory / f"{name}.json"

    def load(self) -> Storage | None:
        try:
            saved = json.loads(self._path.read_text(encoding="utf-8"))
            return {"cookies": list(saved["cookies"]), "origins": list(saved["origins"])}
        except FileNotFoundError:
            return None
        except (ValueError, KeyError, TypeError):
            log.warning("%s is damaged, so the login runs again", self._path)
            return None

    def save(self, storage: Storage) -> None:
        directory = self._path.parent
        directory.mkdir(mode=0o700, parents=True, exist_ok=True)
        # The directory may be one of the user's own, so only these files are ignored.
        ignore = directory / ".gitignore"
        with ignore.open("a", encoding="utf-8") as file:
            if f"/{self._path.name}" not in ignore.read_text(encoding="utf-8").splitlines():
                file.write(f"\n/{self._path.name}\n" if file.tell() else f"/.gitignore\n/{self._path.name}\n")
        replace_file(self._path, json.dumps(storage), 0o600)
