import json

import pytest
from sqlalchemy import select

from storage import inbox
from storage.models import (
    Answer,
    Base,
    Board,
    Criterion,
    Fit,
    Item,
    Member,
    Person,
    Rating,
    TriedMark,
)
from tests.commands import Commands, codes
from tests.formats.samples import SAMPLES, as_bytes, workbook
from tests.world import CAFES, in_order, is_card, labels, ranked

PEOPLE = "person,winner,loser\nAnn,Kettle,Mill\nRobert,Mill,Kettle\nRobert,Attic,Kettle\n"


@pytest.fixture
def tossup(world, tmp_path):
    return Commands(world.database_url, tmp_path)


async def upload(friend, content, name="file.csv"):
    friend.user.send_document(name, as_bytes(content))
    await friend.world.settle()
    return friend.chat.last


async def bring(friend, content, name="file.csv"):
    message = await upload(friend, content, name)
    await friend.tap("Import")
    return message


def everything(world):
    with world.work() as work:
        tables = Base.metadata.sorted_tables
        return {table.name: work.session.execute(select(table)).all() for table in tables}


def speakers(world):
    names = {person.id: person.name for person in world.rows(Person)}
    members = {member.id: names[member.person_id] for member in world.rows(Member)}
    return [members[answer.member_id] for answer in world.standing_answers()]


async def test_a_file_is_previewed_imported_once_on_a_tap_and_undone(world):
    (ann,) = await world.board()
    message = await upload(ann, SAMPLES["goodreads.csv"])
    assert (
        "Other members will see Emma" in message.text
        and "Not stored: ISBN, My Review" in message.text
    )
    assert len(world.rows(Item)) == len(CAFES)
    await ann.tap("Import", times=2)
    assert [len(world.rows(kind)) for kind in (Item, Rating, TriedMark)] == [len(CAFES) + 4, 2, 2]
    assert "lent out" not in str(everything(world))
    assert "nothing new" in (await upload(ann, SAMPLES["goodreads.csv"])).text
    await ann.tap(message.button("Undo"))
    assert [len(world.rows(kind)) for kind in (Item, Rating, TriedMark)] == [len(CAFES), 0, 0]


async def test_a_file_can_become_a_board_and_its_buttons_outlive_a_restart(world):
    ann = world.friend("Ann")
    await ann.send("/start")
    await upload(
        ann, workbook(Films=[["Title", "Rating"], ["Heat", 5], ["Up", 2]]), "my_films.xlsx"
    )
    await world.restart()
    await ann.tap("Import")
    top = await ann.send("/top overall")
    assert "My films" in top.text and ranked(top) == ["Heat", "Up"]


async def test_a_library_too_large_for_the_board_can_give_just_its_ratings(world):
    await world.start(max_scores=10)
    (ann,) = await world.board()
    library = "name,rating\nkettle,5\n" + "".join(f"Other {n},3\n" for n in range(20))
    message = await upload(ann, library)
    assert "a board can have 10" in message.text and "Import" not in labels(message)
    await ann.tap("Only items already on the board")
    await ann.tap("Import")
    assert (len(world.rows(Item)), len(world.rows(Rating))) == (len(CAFES), 1)


async def test_ratings_that_name_no_criterion_go_to_the_one_that_is_tapped(world):
    (ann,) = await world.board(criteria="laptop, meet")
    assert "overall (new)" in (await upload(ann, "name,rating\nKettle,4")).text
    await ann.tap("For meet")
    await ann.tap("Import")
    _, meet = world.rows(Criterion)
    assert [rating.criterion_id for rating in world.rows(Rating)] == [meet.id]


async def test_a_file_speaks_only_for_its_sender(world):
    ann, bob = await world.board(friends=["Bob"])
    assert "Which one are you?" in (await upload(bob, PEOPLE)).text
    await bob.tap("I'm Robert")
    await bob.tap("Import")
    assert "1 left out as other people's" in bob.chat.last.text
    assert speakers(world) == ["Bob", "Bob"]
    await ann.forge(ann.chat.last, bob.chat.last.button("Undo").data)
    assert speakers(world) == ["Bob", "Bob"]


async def test_an_import_never_overwrites_what_was_said_in_chat(world, tossup):
    ann = world.friend("Ann")
    listed = "id,name,price\nk,Kettle,3\nm,Mill,4\na,Attic,5\n"
    await ann.send(*codes(tossup.bring(listed)))
    tossup.bring("winner,loser\nk,m")
    await ann.say_prefers("Mill", "Kettle")
    with world.work() as work:
        pot = work.session.scalars(select(Item).where(Item.key == "k")).one()
        pot.name, pot.attributes = "Pot", {"price": 1.0}
    message = await bring(ann, listed.replace("Kettle,3", "Kettle & Co,9").replace("4", "8"))
    assert "Left as changed in chat: Pot" in message.text
    assert tossup.items() == {"Pot": {"price": 1}, "Mill": {"price": 8}, "Attic": {"price": 5}}
    assert "left as said in chat" in tossup.bring("winner,loser\nk,m")
    assert [each["first"] for each in tossup.answers()] == ["m"]


async def test_not_tried_in_chat_stands_over_an_undated_rating(world):
    (ann,) = await world.board(["Kettle", "Mill"])
    await ann.tap((await ann.send("/ask")).button("Not tried: Mill"))
    await bring(ann, "name,rating\nKettle,4\nMill,5")
    assert [rating.value for rating in world.rows(Rating)] == [4]


async def test_undo_spares_an_item_that_a_friend_has_answered_on(world):
    ann, bob = await world.board(friends=["Bob"])
    message = await bring(ann, "Dock\nQuay", "list.txt")
    await bob.say_prefers("Dock", "Kettle")
    await ann.tap(message.button("Undo"))
    assert [item.name for item in world.rows(Item, Item.name.not_in(CAFES))] == ["Dock"]
    assert speakers(world) == ["Bob"]


async def test_bad_and_large_files_and_strangers_get_a_reason(world):
    await world.start(max_file_mb=0.1)
    (ann,) = await world.board()
    assert "invite" in (await upload(world.friend("Eve"), "name\nA")).text
    assert "larger than 0.1 MB" in (await upload(ann, "x" * 200_000)).text
    assert world.telegram.calls_to("getFile") == []
    long_and_bad = "first,last,weight\n" + "Kettle,Mill,1\n" * 3000 + "Kettle,Mill,<b>\n"
    assert "line 3002: “<b>” under" in (await upload(ann, long_and_bad)).text


async def test_a_preview_of_long_and_odd_names_fits_a_message(world):
    (ann,) = await world.board()
    heads = ",".join(f"<&>{n} {'h' * 150}" for n in range(30))
    rows = "".join(f"/x <b>{n % 40}{'é' * 180}{',1' * 29},{'2x'[n == 3]}\n" for n in range(60))
    assert "Import" in labels(await upload(ann, f"name,{heads}\n{rows}", "<b>.csv"))


async def test_a_code_makes_its_sender_admin_and_the_answers_theirs_once(world, tossup):
    (code,) = codes(tossup.bring("winner,loser\nKettle,Mill\nMill,Attic"))
    ann, eve = world.friend("Ann"), world.friend("Eve")
    assert "admin" in (await ann.send(code)).text
    assert "no longer works" in (await eve.send(code)).text
    assert speakers(world) == ["Ann", "Ann"]
    assert [member.is_admin for member in world.rows(Member)] == [True]
    assert codes(tossup.bring("winner,loser\nKettle,Attic")) == []
    assert speakers(world) == ["Ann"] * 3


async def test_a_member_who_claims_imported_answers_keeps_their_own_word(world, tossup):
    _, bob = await world.board(friends=["Bob"])
    await bob.say_prefers("Kettle", "Mill")
    (code,) = codes(tossup.bring(PEOPLE, board="Cafés"))
    await bob.send(code)
    own = [each["first"] for each in tossup.answers("Cafés") if each["person"] == "Bob"]
    assert own == ["kettle", "attic"]
    assert sorted(member.is_admin for member in world.rows(Member)) == [False, True]


async def test_the_running_bot_picks_up_answers_from_the_terminal(world, tossup):
    (ann,) = await world.board(["Kettle", "Mill"])
    await ann.send("/top overall")
    tossup("ask", "--board", "Cafés", keys="5")
    (answer,) = tossup.answers("Cafés")
    assert ranked(await ann.send("/top overall"))[0].lower() == answer["last"]
    assert not is_card(await ann.send("/ask"))


async def test_export_gives_only_ones_own_answers_and_can_be_sent_back(world):
    ann, bob = await world.board(["=1+1", "Mill", "Attic"], friends=["Bob"])
    await ann.say_prefers("=1+1", "Mill")
    await bob.say_prefers("Attic", "Mill")
    await ann.send("/export")
    items, ranking, own = (each.document.content.decode() for each in ann.chat.bot_messages[-3:])
    assert "'=1+1" in items and "Attic" in ranking
    assert "'=1+1" in own and "Attic" not in own and "Bob" not in items + ranking + own
    for content in (items, ranking, own):
        assert "nothing new" in (await upload(ann, content)).text
    await bring(ann, items.replace("Mill", "Old Mill"))
    assert "Old Mill" in ranked(await ann.send("/top overall"))


async def test_two_members_of_one_name_stay_two_in_exports(world, tossup):
    for friend in await world.board(friends=["Ann"]):
        await friend.say_prefers("Kettle", "Mill")
    assert [each["person"] for each in tossup.answers("Cafés")] == ["Ann (1)", "Ann (2)"]
    assert "Nothing to change" in tossup.bring(
        tossup.export("jsonl", "Cafés"), name="a.jsonl", board="Cafés"
    )


def store_a_fit(world):
    """One that moves the ranking through each kind of key."""
    items, members, criteria = (
        [str(r.id) for r in world.rows(k)] for k in (Item, Member, Criterion)
    )
    learned = {
        "people": {members[-1]: {"noise": 2.0}},
        "loadings": {items[0]: [0.6], items[1]: [-0.6]},
        "shared_correlation": {
            criteria[0]: {criteria[-1]: -0.4},
            criteria[-1]: {criteria[0]: -0.4},
        },
    }
    with world.work() as work:
        (board,) = world.rows(Board)
        fit = {"revision": work.revise(board.id, layout=True), "at": work.now, "diagnostics": {}}
        work.add(Fit(board_id=board.id, hyperparameters=learned, **fit))


async def test_the_json_export_moves_a_board_whole_into_another_database(world, tossup, tmp_path):
    ann, bob = await world.board(criteria="laptop, meet", friends=["Bob"])
    await world.group(ann, bob)
    await ann.answer(8, in_order(CAFES[:5]))
    await ann.tap("Undo")
    await bob.answer(6, in_order(CAFES[::-1]))
    await bring(bob, "name,criterion,rating,area\nKettle,meet,4,north")
    store_a_fit(world)
    whole, tops = tossup.whole("Cafés"), [tossup.top(c, board="Cafés") for c in ("laptop", "meet")]

    other = Commands(f"sqlite:///{tmp_path / 'other.db'}", tmp_path)
    other.bring(PEOPLE.replace("Ann", "Zed"), board="so that no id is the same")
    other.bring(json.dumps(whole), name="a.json", board="Cafés")
    assert [other.top(c, board="Cafés") for c in ("laptop", "meet")] == tops

    with world.work() as work:
        for table in reversed(Base.metadata.sorted_tables):
            work.session.execute(table.delete())
    tossup.bring(other.export("json", "Cafés"), name="a.json", board="Cafés")
    assert [tossup.top(c, board="Cafés") for c in ("laptop", "meet")] == tops
    back = tossup.whole("Cafés")
    for export in (whole, back):
        for row in (*export["items"], *export["criteria"], *export["members"]):
            del row["number"]
        del export["fit"]
    assert back == whole
    assert is_card(await bob.send("/ask"))
    assert "Cafés" in (await ann.send("/diagnose")).text


async def test_forget_asks_first_and_then_leaves_no_trace_in_any_table(world):
    zed = world.friend("Zedekiah", id=987654321)
    (ann,) = await world.board()
    await zed.open(await ann.invite_link())
    await world.group(ann, zed)
    await zed.answer(4, in_order(CAFES[:4]))
    await bring(zed, "name,rating\nKettle,4")
    await ann.say_prefers("Kettle", "Mill")
    store_a_fit(world)
    await zed.send("/new Zedekiah's secrets")
    await upload(zed, "name\nA", "Zedekiah.csv")
    with world.work() as work:
        letter = inbox.Letter(1, zed.user.id, '{"from": {"id": 987654321, "name": "Zedekiah"}}')
        inbox.store(work.session, [letter], work.now)
        inbox.set_aside(work.session, 1)

    question = await zed.send("/forget")
    assert "Zedekiah" in speakers(world)
    await zed.tap(question.button("Erase me"))
    tables = everything(world)
    assert "Zedekiah" not in str(tables) and "987654321" not in str(tables)
    assert [len(tables[name]) for name in ("boards", "members", "fits", "ratings")] == [1, 1, 0, 0]
    assert (speakers(world), len(world.rows(Answer))) == (["Ann"], 1)
    if file := world.app.services.database.file:
        assert not any(b"Zedekiah" in each.read_bytes() for each in file.parent.glob("tossup.db*"))
    assert ranked(await ann.send("/top overall"))[0] == "Kettle"


async def test_a_forgotten_admin_leaves_the_board_another(world):
    ann, _ = await world.board(friends=["Bob"])
    declined = (await ann.send("/forget")).button("Erase me")
    await ann.tap("Keep it all")
    await ann.tap(declined)
    assert len(world.rows(Member)) == 2
    await ann.tap((await ann.send("/forget")).button("Erase me"))
    assert [member.is_admin for member in world.rows(Member)] == [True]
