"""Displays of cards, decks, rules and designs."""

from projectl.display.parts import aside, bullets, faces, facts, picture, sentences, table, title
from projectl.draw.scene.faces import card_words
from projectl.draw.svg import layout_svg
from projectl.model.abilities.meaning import meaning_of
from projectl.model.cards import COLOURS, Card
from projectl.model.deck import Deck
from projectl.model.designs import Design
from projectl.model.rules import Rules
from projectl.model.tilings import Layout, Tilings
from projectl.text.markup import Markup, concat, tag
from projectl.text.words import count, listed

MOST_CHANGED_FACES = 16


def card(card: Card) -> Markup:
    return concat(
        faces([card], 130), sentences(card_words(card)), aside(*meaning_of(card.sentence))
    )


def deck(deck: Deck) -> Markup:
    colours = {colour: deck.of_colour(colour) for colour in COLOURS}
    held = [count(sum(c.copies for c in cards), f"{name} card") for name, cards in colours.items()]
    held += [count(len(deck.tiles), "Finesse tile")] * bool(deck.tiles)
    return concat(title(f"A deck of {listed(held)}"), map(faces, colours.values()))


def rules(rules: Rules) -> Markup:
    preset, settings = rules.as_settings()
    rows = []
    for setting in settings:
        name, _, value = setting.partition("=")
        meaning = Rules.model_fields[name.partition("@")[0]].description
        rows.append((tag("code", name), value, meaning))
    return concat(
        title(f"The {preset} rules" + f", with {count(len(rows), 'change')}" * bool(rows)),
        table(("Switch", "Value", "Meaning"), rows, words=3),
    )


def design(design: Design) -> Markup:
    about = {"Made from": design.parent, "Author": design.author, "Intent": design.note}
    return concat(title(design.name or "A design"), facts(about), against_printed(design))


def against_printed(design: Design) -> Markup:
    printed = Design.preset(design.rules.as_settings()[0])
    if not design.changes_from(printed):
        return sentences(f"The printed game, under the {printed.name} rules.")
    return concat(
        sentences(f"It differs from the printed game, under the {printed.name} rules, like this:"),
        changes(printed, design),
    )


def changes(before: Design, after: Design) -> Markup:
    cards = after.cards_changed_from(before)[:MOST_CHANGED_FACES]
    return concat(bullets(after.changes_from(before)), faces(cards))


def layout(layout: Layout) -> Markup:
    if not layout:
        return sentences("No layout.")
    return concat(picture(layout_svg(layout), str(layout)), aside(str(layout)))


def tilings(tilings: Tilings) -> Markup:
    if not tilings.count:
        return sentences("No layout fills this.")
    fewest = count(tilings.fewest_pieces, "piece")
    told = (
        f"{count(tilings.count, 'layout')}, {tilings.shortest:,} of them with the fewest: {fewest}."
    )
    return concat(sentences(told), layout(tilings.example))
