"""Puts the binary that $SELECTORD_BUNDLE names into the wheel, as the `selectord` command."""

import os
import sysconfig
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleBinary(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        if not Path(self.root, "src/selectord/capture.json").exists():
            raise RuntimeError("the generated code is missing; run clients/build first")
        if binary := os.environ.get("SELECTORD_BUNDLE"):
            build_data["shared_scripts"][binary] = "selectord" + Path(binary).suffix
            build_data["pure_python"] = False
            build_data["tag"] = "py3-none-" + sysconfig.get_platform().replace("-", "_").replace(".", "_")
