"""Where the recipes are, and where what they build goes."""

from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILT = ROOT / "built"


@dataclass(frozen=True)
class App:
    """One application of the corpus: a folder with a `recipe.py` and its labels."""

    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def is_sealed(self) -> bool:
        return self.folder.parent.name == "sealed"

    @property
    def built(self) -> Path:
        """The folder of its frozen pages. Sealed pages have their own, which the trainer is never given."""
        return BUILT / ("sealed" if self.is_sealed else "open")

    def page(self, screen: str) -> str:
        """A frozen screen's path under `built`."""
        return f"pages/{self.name}-{screen}.html"


def apps(names: list[str]) -> list[App]:
    """The applications with these names, or all of them."""
    known = {path.parent.name: App(path.parent) for path in sorted(ROOT.glob("*/*/recipe.py"))}
    if unknown := [name for name in names if name not in known]:
        raise SystemExit(f"there is no recipe for {', '.join(unknown)}; there are: {', '.join(known)}")
    return [known[name] for name in names or known]
