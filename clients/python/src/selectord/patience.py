"""The one way in which anything here waits."""

import time

from selectord.driver import Driver

_FIRST_PAUSE = 0.02
_LONGEST_PAUSE = 0.25


class Patience:
    def __init__(self, driver: Driver, seconds: float) -> None:
        self._driver = driver
        self._start = time.monotonic()
        self._seconds = seconds
        self._pause = _FIRST_PAUSE

    @property
    def spent(self) -> float:
        return time.monotonic() - self._start

    @property
    def left(self) -> float:
        return max(0.0, self._seconds - self.spent)

    async def pause(self) -> bool:
        """Waits a little longer each time. False once the time is up."""
        if self.left == 0:
            return False
        await self._driver.sleep(min(self._pause, self.left))
        self._pause = min(2 * self._pause, _LONGEST_PAUSE)
        return True
