"""Things that go wrong on purpose: errors, delays, lost connections and flood limits."""

import math
from collections import defaultdict, deque
from dataclasses import dataclass
from typing import Literal

from bot.standin.calls import Call, Refusal, too_many_requests

# Telegram publishes only rough figures. Each is (messages, seconds).
OVERALL_LIMIT = (30, 1.0)
GROUP_LIMIT = (20, 60.0)
PRIVATE_LIMIT = (10, 10.0)


@dataclass(eq=False)
class Fault:
    method: str | None  # None for every method
    times: float  # how many more calls it strikes
    chat_id: int | None
    refusal: Refusal | None = None
    delay: float = 0
    drop: bool = False
    when: Literal["before", "after"] = "before"  # the call takes effect


class Faults:
    """Each fault strikes the next `times` calls of a method; math.inf lasts until clear()."""

    def __init__(self) -> None:
        self._faults: list[Fault] = []

    def fail(
        self,
        method: str | None,
        code: int = 502,
        description: str = "Bad Gateway",
        times: float = 1,
        chat_id: int | None = None,
    ) -> None:
        self._faults.append(Fault(method, times, chat_id, Refusal(code, description)))

    def throttle(
        self, method: str | None, retry_after: int = 1, times: float = 1, chat_id: int | None = None
    ) -> None:
        self._faults.append(Fault(method, times, chat_id, too_many_requests(retry_after)))

    def delay(
        self,
        method: str | None,
        seconds: float,
        when: Literal["before", "after"] = "before",
        times: float = 1,
        chat_id: int | None = None,
    ) -> None:
        self._faults.append(Fault(method, times, chat_id, delay=seconds, when=when))

    def drop(
        self,
        method: str | None,
        when: Literal["before", "after"] = "before",
        times: float = 1,
        chat_id: int | None = None,
    ) -> None:
        self._faults.append(Fault(method, times, chat_id, drop=True, when=when))

    def clear(self) -> None:
        self._faults.clear()

    def strike(self, call: Call) -> Fault | None:
        chat_id = call.parameters.get("chat_id")
        for fault in self._faults:
            if fault.method in (None, call.method) and fault.chat_id in (None, chat_id):
                fault.times -= 1
                if fault.times <= 0:
                    self._faults.remove(fault)
                return fault
        return None


class FloodLimits:
    def __init__(self) -> None:
        self._sent: defaultdict[int | None, deque[float]] = defaultdict(deque)

    def admit(self, chat_id: int, now: float, edit: bool) -> None:
        """Count a message, or refuse it with a 429. Edits count in groups only."""
        if edit and chat_id > 0:
            return
        limits = {None: OVERALL_LIMIT, chat_id: PRIVATE_LIMIT if chat_id > 0 else GROUP_LIMIT}
        for key, (messages, seconds) in limits.items():
            sent = self._sent[key]
            while sent and sent[0] <= now - seconds:
                sent.popleft()
            if len(sent) >= messages:
                raise too_many_requests(math.ceil(sent[0] + seconds - now))
        for key in limits:
            self._sent[key].append(now)
