"""Manners towards an online service: one request at a time, pauses, retries and shrinking batches."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from time import sleep
from typing import TypeVar
from urllib.parse import quote

from tenacity import RetryCallState, RetryError, Retrying, retry_if_exception_type, stop_after_attempt

from kbcoref.errors import CacheError, without_passwords
from kbcoref.version import __version__

Question = TypeVar("Question")
Answer = TypeVar("Answer")

# Wikidata allows 30 errors a minute, and asks for a minute's rest after a 429 that names no time.
_PAUSE_AFTER_FAULT = 2.0
_DEFAULT_REST = 60.0
_LONGEST_REST = 900.0
_MOST_RESTS = 10
# In seconds, by Wikimedia's robot policy.
_SLOW_ANSWER, _PAUSE_AFTER_SLOW_ANSWER = 1.0, 5.0
# A run of faults ends the build when their weights reach this.
_PATIENCE = 12
_TRIES_ALONE = 3
_SUCCESSES_BEFORE_GROWING = 4
CARRY_ON = "What was fetched is stored, and the same command carries on."
_REMEDIES = {
    400: "Check the address, and any query of your own.",
    403: "Give your e-mail address with --contact, or ask its operators.",
}


@dataclass(frozen=True)
class Endpoint:
    url: str
    # How the service's operators can reach whoever runs the build.
    contact: str | None = None
    # Seconds. Wikidata stops a query at 60.
    timeout: int = 70

    @property
    def user_agent(self) -> str:
        contact = quote(self.contact or "", safe=" !#$&'*+,/:;<=>?@[]%")
        return f"kbcoref/{__version__} ({contact})" if contact else f"kbcoref/{__version__}"


class ServiceError(CacheError):
    """There is no point in asking this service anything more for now."""


class Busy(Exception):
    """The service asks us to come back later."""

    def __init__(self, retry_after: str | None) -> None:
        self.seconds = _seconds(retry_after)


class Fault(Exception):
    """An answer that failed or broke off. A smaller question may fare better."""

    weight = 1


class Stalled(Fault):
    weight = 3

    def __init__(self) -> None:
        super().__init__("timed out")


class Unreachable(Fault):
    weight = 4


def for_status(status: int, retry_after: str | None, url: str) -> Exception:
    """What an HTTP error means for the build."""
    if status == HTTPStatus.TOO_MANY_REQUESTS or (status >= 500 and retry_after):
        return Busy(retry_after)
    if status >= 500 or status in (408, 413, 414, 431):
        return Fault(f"HTTP {status}")
    remedy = _REMEDIES.get(status, "Check the address.")
    return ServiceError(f"{url} refused the request (HTTP {status}). {remedy} {CARRY_ON}")


class Client:
    def __init__(self, url: str, interval: float, note: Callable[[str], None]) -> None:
        # Messages show it, and the cache stores it.
        self.url = without_passwords(url)
        # Questions that failed even alone, each with the reason.
        self.unanswered: list[str] = []
        self._interval = interval
        self._note = note
        self._ready_at = 0.0
        self._strain = 0

    def send(self, request: Callable[[], Answer]) -> Answer:
        """One request, repeated while the service says that it is busy."""
        retrying = Retrying(
            retry=retry_if_exception_type(Busy),
            stop=stop_after_attempt(_MOST_RESTS),
            wait=self._rest,
            before=self._keep_pace,
            before_sleep=lambda state: self._note(
                f"{self.url} is busy. Waiting {state.upcoming_sleep:.0f} s, as it asks."
            ),
            sleep=sleep,
        )
        try:
            return retrying(self._timed, request)
        except RetryError:
            raise ServiceError(
                f"{self.url} is still busy after {_MOST_RESTS} tries. Try later. {CARRY_ON}"
            ) from None

    def _timed(self, request: Callable[[], Answer]) -> Answer:
        start = time.monotonic()
        answer = request()
        if (now := time.monotonic()) - start > _SLOW_ANSWER:
            self._ready_at = now + _PAUSE_AFTER_SLOW_ANSWER
        return answer

    def _keep_pace(self, _: RetryCallState) -> None:
        if (early := self._ready_at - time.monotonic()) > 0:
            sleep(early)
        self._ready_at = time.monotonic() + self._interval

    def _rest(self, state: RetryCallState) -> float:
        busy = state.outcome and state.outcome.exception()
        assert isinstance(busy, Busy)
        if busy.seconds > _LONGEST_REST:
            raise ServiceError(
                f"{self.url} asks us to stay away for {busy.seconds / 60:.0f} minutes. {CARRY_ON}"
            )
        return busy.seconds

    def in_batches(
        self, questions: Sequence[Question], largest: int, ask: Callable[[Sequence[Question]], Answer]
    ) -> Iterator[tuple[Sequence[Question], Answer]]:
        """Only the batches that were answered in full. One that fails is halved."""
        start, size, successes, tries_alone = 0, largest, 0, 0
        while batch := questions[start : start + size]:
            try:
                answer = ask(batch)
            except Fault as fault:
                self.endure(fault)
                size, successes = max(1, len(batch) // 2), 0
                tries_alone += len(batch) == 1
                if tries_alone == _TRIES_ALONE:
                    self.unanswered.append(f"{batch[0]} ({fault})")
                    start, tries_alone = start + 1, 0
                continue
            yield batch, answer
            start, successes, tries_alone = start + len(batch), successes + 1, 0
            self.recover()
            if successes % _SUCCESSES_BEFORE_GROWING == 0:
                size = min(largest, size * 2)

    def recover(self) -> None:
        """An answer has come, so earlier faults are forgiven."""
        self._strain = 0

    def endure(self, fault: Fault) -> None:
        """Pause after a fault, or give up if there have been too many."""
        self._strain += fault.weight
        if self._strain >= _PATIENCE:
            raise ServiceError(
                f"{self.url} gives no usable answer ({fault}). "
                f"Check the address and your connection. {CARRY_ON}"
            ) from fault
        sleep(_PAUSE_AFTER_FAULT)


def _seconds(retry_after: str | None) -> float:
    """Retry-After is a number of seconds or a date."""
    try:
        if retry_after and retry_after.strip().replace(".", "", 1).isdecimal():
            return float(retry_after)
        return max(1.0, (parsedate_to_datetime(retry_after or "") - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return _DEFAULT_REST
