"""What files and the command line call a board's members. No two are called the same."""

from collections import Counter
from itertools import count

from sqlalchemy import select
from sqlalchemy.orm import joinedload

from bot import names
from bot.errors import Mistake
from bot.usecases.work import Work
from storage.models import Member

IMPORTER = "me"  # whoever uses the command line without saying who they are


class Roll:
    def __init__(self, work: Work, board_id: int) -> None:
        query = select(Member).where(Member.board_id == board_id).order_by(Member.id)
        self.members = list(work.session.scalars(query.options(joinedload(Member.person))))
        self.active = sum(member.is_active for member in self.members)
        self.labels: dict[int, str] = {}
        # After a claim, the name that files used still finds the member.
        self._known = {names.folded(each.key): each for each in self.members if each.key}
        self._namesakes = Counter(names.folded(each.person.name) for each in self.members)
        for member in self.members:
            self.labels[member.id] = label = self._label(member)
            self._known[names.folded(label)] = member

    def find(self, name: str) -> Member | None:
        member = self._known.get(names.folded(name))
        if member is None and self._namesakes[names.folded(name)]:
            alike = [m for m in self.members if names.folded(m.person.name) == names.folded(name)]
            choices = " or ".join(f"“{self.labels[each.id]}”" for each in alike)
            raise Mistake(f"Several members are called “{name}”. Write {choices}.")
        return member

    def _label(self, member: Member) -> str:
        name = member.person.name
        holder = self._known.get(names.folded(name))
        if holder is member or (holder is None and self._namesakes[names.folded(name)] == 1):
            return name
        numbered = (f"{name} ({number})" for number in count(1))
        return next(
            label
            for label in numbered
            if self._known.get(names.folded(label), member) is member
            and not self._namesakes[names.folded(label)]
        )
