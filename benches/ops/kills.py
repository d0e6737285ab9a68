"""`kill -9` under write load: the store opens every time, and nothing that was acknowledged is lost."""

import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor

from writes import Ledger

from servers import LOST, Daemon

WRITERS = 4

rounds = int(sys.argv[1]) if sys.argv[1:] else 200
daemon, ledger, dice = Daemon(), Ledger(), random.Random(1)
with ThreadPoolExecutor(WRITERS) as pool:
    for _ in range(rounds):
        acknowledged = len(ledger.pins)
        writers = [pool.submit(ledger.write, daemon.caller()) for _ in range(WRITERS)]
        while len(ledger.pins) == acknowledged and not writers[0].done():
            time.sleep(0.001)
        # Some rounds outlast sled's background flush, which comes every half second.
        time.sleep(dice.uniform(0.02, 0.7 if dice.random() < 0.1 else 0.2))
        daemon.kill()
        for writer in writers:
            assert isinstance(writer.exception(), (*LOST, ValueError)), writer.exception()
        daemon.start()

losses = ledger.losses(daemon.caller())
print(f"{rounds} kills, {rounds} reopenings; acknowledged {ledger}; lost {len(losses)} {losses[:10]}")
sys.exit(bool(losses) or not ledger.cleared)
