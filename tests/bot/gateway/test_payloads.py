"""What goes over the wire for a view's message."""

from bot.gateway import payloads
from bot.views.kit.message import Button, Choice, Embed, Menu, Message


def drawn(*rows):
    view = payloads.to_send(Message(rows=rows))["view"]
    assert view.is_finished()  # or discord.py would keep it
    return [row["components"] for row in view.to_components()]


async def test_a_button_keeps_its_id_style_and_whether_it_is_disabled():
    (row,) = drawn([Button("Older", "log:0", disabled=True), Button("Newer", "log:2", "primary")])
    assert [(each["custom_id"], each["style"], each["disabled"]) for each in row] == [
        ("log:0", 2, True),
        ("log:2", 1, False),
    ]


async def test_rows_stay_apart_and_within_discords_limits():
    menu = Menu("Whom?", "menu", [Choice("x" * 200, str(number)) for number in range(30)])
    many = [Button("y" * 200, str(number)) for number in range(7)]
    one, (select,), five = drawn([Button("Alone", "alone")], menu, many)
    assert (len(one), len(select["options"]), len(five)) == (1, 25, 5)
    assert (len(select["options"][0]["label"]), len(five[0]["label"])) == (100, 80)


async def test_no_text_can_turn_what_follows_it_around():
    keywords = payloads.to_send(Message([Embed("a\u202eb", "c\u2067d", footer="e\u202df")], content="g\u202eh"))
    (embed,) = keywords["embeds"]
    assert (embed.title, embed.description, embed.footer.text, keywords["content"]) == ("ab", "cd", "ef", "gh")


async def test_a_file_has_its_alt_text():
    (file,) = payloads.to_send(Message(files=[("chart.png", b"")], alts={"chart.png": "A chart"}))["files"]
    assert file.description == "A chart"


def parcel(*buttons):
    return payloads.Parcel(Message(rows=[buttons]))


async def test_a_view_that_serves_again_has_nothing_of_the_last_message():
    old = parcel(Button("Parry", "a", "primary"), Button("Take", "b", disabled=True))
    view = old.keywords["view"]
    old.done()
    buttons = Button("y" * 200, "c", disabled=True), Button("Dodge", "d", "danger")
    assert parcel(*buttons).keywords["view"] is view
    assert [row["components"] for row in view.to_components()] == drawn(buttons)


async def test_messages_that_are_being_sent_share_no_view():
    parcel(Button("Spare", "spare")).done()
    both = parcel(Button("One", "one")), parcel(Button("Two", "two"))
    assert [each.keywords["view"].children[0].custom_id for each in both] == ["one", "two"]
