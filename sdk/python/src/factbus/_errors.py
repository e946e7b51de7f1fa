"""What the client raises, and what a handler raises to say why it failed."""

from typing import ClassVar, Literal

from .wire import Fact


class Error(Exception):
    """A refusal, with the bus's code and message. The code is "unavailable" if no bus answers."""

    def __init__(self, code: str, message: str, retry_after: float = 0) -> None:
        super().__init__(code, message)
        self.code, self.message, self.retry_after = code, message, retry_after

    def __str__(self) -> str:
        return f"{self.message} ({self.code})"

    @property
    def temporary(self) -> bool:
        """Whether the same request may succeed later."""
        return self.code in ("unavailable", "rate_limited")


class Dead(Error):
    """A task or a question has died. The code is the reason, such as "attempts_exhausted"."""

    def __init__(self, fact: Fact) -> None:
        why = fact.get("last_error")
        super().__init__(fact["dead_reason"], f"{fact['fact_id']} is dead" + (f": {why}" if why else ""))
        self.fact = fact

    def __reduce__(self) -> tuple[type["Dead"], tuple[Fact]]:
        return Dead, (self.fact,)


class Failure(Exception):
    """Says whose fault a failure was. Any other exception is the task's, and costs it an attempt."""

    outcome: ClassVar[Literal["never", "later", "throttled", "unavailable"]]

    def __init__(self, message: str, wait: float | None = None) -> None:
        """`wait` is in seconds. Without it the bus chooses, and waits longer each time."""
        super().__init__(message)
        self.wait = wait


class Never(Failure):
    """No retry can help, so the task dies now."""

    outcome = "never"


class Later(Failure):
    """The task cannot be done yet. It waits, at no cost in attempts."""

    outcome = "later"


class Throttled(Failure):
    """The worker's back end wants fewer requests. The worker rests, at no cost to the task."""

    outcome = "throttled"


class Unavailable(Failure):
    """The worker's back end is down. The worker rests, and is then tried with one task."""

    outcome = "unavailable"
