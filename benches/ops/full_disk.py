"""A full disk: writes are refused, resolving goes on, nothing is lost, and writes resume when there is room."""

import shutil
import sys
import time

from writes import Ledger

from servers import Daemon, Refused, question, scratch, selector

ROOM = 2 << 20
LARGEST_DISK = 256 << 20

folder = scratch(sys.argv[1])
assert shutil.disk_usage(folder).total <= LARGEST_DISK, "give a directory on a small file system, such as a tmpfs"
ballast = folder / "ballast"
daemon, ledger = Daemon(data_dir=folder / "data"), Ledger()

for is_killed in (False, True):
    ballast.write_bytes(bytes(shutil.disk_usage(folder).free - ROOM))
    call = daemon.caller()
    try:
        ledger.write(call)
    except Refused as refusal:
        refusal.allow("STORE_FAILED")
        print(f"refused: {refusal}")
    assert selector(call("resolve", question("Help link"))) == "#help"
    if is_killed:
        daemon.kill()
    ballast.unlink()
    if is_killed:
        daemon.start()
    time.sleep(1)
    daemon.caller()("pin", question("later", selector="#save"))
    losses = ledger.losses(daemon.caller())
    print(f"{'killed while full' if is_killed else 'left running'}: acknowledged {ledger}; lost {len(losses)}")
    assert ledger.cleared, "the disk was full from the start"
    assert not losses, losses
