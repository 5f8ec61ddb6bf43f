"""What may be shown of other members' answers."""

# With fewer, a count or a win would tell a member what one friend said.
FEWEST_CONTRIBUTORS = 3


def enough(contributors: int) -> bool:
    return contributors >= FEWEST_CONTRIBUTORS
