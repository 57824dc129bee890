"""The one error that a call raises."""

from tensided.wire.problems import Problem

UNREACHABLE = "unreachable"


class TensidedError(Exception):
    """A refusal, or with the code `unreachable`, the lack of any answer from the service."""

    def __init__(self, problem: Problem, retry_after: float | None = None) -> None:
        super().__init__(problem)
        self.code = problem["code"]
        self.status = problem["status"]
        self.detail = problem.get("detail", "")
        self.errors = problem.get("errors", [])
        self.problem = problem
        self.retry_after = retry_after
        """The seconds that the server asked to be left alone for."""
        self.key: str | None = None
        """The write's key: sent with it again, it cannot happen twice."""

    def __str__(self) -> str:
        return f"{self.code}: {self.detail}"


def unreachable(detail: str, status: int = 0, retry_after: float | None = None) -> TensidedError:
    problem = Problem(
        type="about:blank", title="Unreachable", status=status, code=UNREACHABLE, detail=detail
    )
    return TensidedError(problem, retry_after)
