"""The account of an import, in which every row has its place. For chat and terminal alike."""

from collections.abc import Callable, Sequence

from bot.formats.contents import Kind, Source
from bot.usecases.imports.planning import Plan
from bot.usecases.imports.statements import Fate
from bot.usecases.imports.undoing import Undone
from bot.views.text import count

Show = Callable[[str], str]  # renders what a file said
_STANDING = (Fate.NEW, Fate.CHANGED, Fate.SAME)
_FATES = {
    Fate.NEW: "new",
    Fate.CHANGED: "changed",
    Fate.SAME: "already here",
    Fate.REPLACED: "replaced by a later row",
    Fate.OUTDATED: "left as said in chat or more recently",
    Fate.OFF_BOARD: "left out with their items",
    Fate.NOT_YOURS: "left out as other people's",
}


def of_source(source: Source, show: Show) -> list[str]:
    lines = [f"{show(source.file)}: {count(source.rows, source.unit)}, read as {source.layout}"]
    if source.duplicates:
        lines += [f"{count(len(source.duplicates), 'duplicate')}: {few(source.duplicates, show)}"]
    if source.left_out:
        lines += [f"Not stored: {few(source.left_out, show)}"]
    return lines + [show(note) for note in source.notes[:6]]


def of_plan(plan: Plan, show: Show) -> list[str]:
    listing = plan.listing
    unchanged = len(listing.present) - len(listing.updated)
    items = {"new": len(listing.added), "updated": len(listing.updated), "already here": unchanged}
    items["left out, not on the board"] = listing.left_out
    lines = [_tally(count(len(plan.contents.entries), "item"), items)]
    for kind in Kind:
        fates = {fate: plan.fates[kind, fate] for fate in Fate}
        if total := sum(fates.values()):
            standing = sum(fates[fate] for fate in _STANDING)
            head = count(total, kind) + f", {standing:,} standing" * (standing < total)
            lines.append(_tally(head, {_FATES[fate]: number for fate, number in fates.items()}))
    if criteria := list(dict.fromkeys([*plan.used_criteria, *plan.new_criteria])):
        named = [f"{name} (new)" if name in plan.new_criteria else name for name in criteria]
        lines.append(f"Criteria: {few(named, show, 12)}")
    if listing.kept:
        lines.append(f"Left as changed in chat: {few(listing.kept, show)}")
    if listing.taken_as:
        pairs = [f"{given} → {known}" for given, known in listing.taken_as]
        lines.append(f"Taken as the same: {few(pairs, show)}")
    if listing.lookalikes:
        pairs = [" / ".join(pair) for pair in listing.lookalikes]
        lines.append(f"Alike, and kept apart (merge them in /items): {few(pairs, show)}")
    mentioned = [values["name"] for entry, values in listing.added.items() if entry.is_mention]
    if mentioned and len(mentioned) < plan.item_total:
        lines.append(f"Not in any list, so added as named: {few(mentioned, show)}")
    return lines


def of_undo(undone: Undone) -> str:
    kept = f" {count(undone.items_kept, 'item')} stayed, having been answered on since."
    removed = {"item": undone.items_removed} | {k.value: n for k, n in undone.statements.items()}
    listed = ", ".join(count(number, what) for what, number in removed.items() if number)
    done = f"The import is undone. Removed: {listed}." if listed else "The import is undone."
    return done + kept * bool(undone.items_kept)


def few(texts: Sequence[str], show: Show, most: int = 5) -> str:
    shown = ", ".join(show(text if len(text) <= 60 else text[:59] + "…") for text in texts[:most])
    return shown + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def _tally(whole: str, counts: dict[str, int]) -> str:
    parts = {what: number for what, number in counts.items() if number}
    if len(parts) <= 1:
        return f"{whole} ({''.join(parts) or 'none'})"
    return f"{whole}: " + ", ".join(f"{number:,} {what}" for what, number in parts.items())
