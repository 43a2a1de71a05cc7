"""Every template can be extracted, and is given the arguments that it names."""

import ast
import re
from functools import cache

import pytest
from babel.messages.pofile import read_po

from rules.core.words import languages
from rules.registry import SYSTEMS
from scripts.catalogue import KEYWORDS, PACKAGES, ROOT, extracted

catalogue = cache(extracted)


@cache
def marks():
    """Each call of a mark: where it is, its context, its templates and the call."""
    found = []
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for call in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(call, ast.Call) and getattr(call.func, "id", None) in KEYWORDS:
                spec = KEYWORDS[call.func.id]
                context, templates = None, call.args[: 2 if spec else 1]
                if spec and spec[0] != 1:
                    context = getattr(templates.pop(0), "value", None)
                found.append((f"{path.relative_to(ROOT)}:{call.lineno}", context, templates, call))
    return found


def test_babel_warns_of_nothing(capsys):
    extracted()
    assert capsys.readouterr().err == ""


def test_no_template_is_put_together_in_code():
    def built(node):
        if isinstance(node, ast.IfExp):
            return any(isinstance(each, ast.Constant) or built(each) for each in (node.body, node.orelse))
        return isinstance(node, ast.JoinedStr | ast.BinOp)

    assert [where for where, _, templates, _ in marks() if any(map(built, templates))] == []


def test_babel_finds_every_template():
    literal = [
        (where, context, first.value) for where, context, (first, *_), _ in marks() if type(first) is ast.Constant
    ]
    assert len(literal) > 1000
    assert [where for where, context, key in literal if catalogue().get(key, context) is None] == []


def test_a_template_is_given_the_arguments_that_it_names():
    wrong = []
    for where, _, templates, call in marks():
        given = {keyword.arg for keyword in call.keywords}
        if call.func.id in ("N_", "NC_") or None in given:
            continue
        if len(templates) == 2:
            given.add("count")
        for template in templates:
            if isinstance(template, ast.Constant) and set(re.findall(r"\{(\w+)(?::,)?\}", template.value)) - given:
                wrong.append(where)
    assert wrong == []


def test_the_books_and_the_ready_made_names_are_extracted():
    for system in SYSTEMS.values():
        texts = [*system.phrases.values(), *system.plurals.values()]
        for entry in (*system.book.topics, *system.settings.values(), *system.conditions.values()):
            texts += [entry.name, entry.text]
        texts += [sheet["name"] for sheet in system.ready_made.characters]
        assert [text for text in texts if text and text not in catalogue()] == []


def _forms(text):
    return [text] if isinstance(text, str) else list(text)


def _arguments(text):
    return set(re.findall(r"\{(\w+)(?::,)?\}", text))


@pytest.mark.parametrize("language", languages()[1:])
def test_every_text_is_translated_with_its_own_arguments(language):
    """python -m scripts.catalogue LANGUAGE adds the texts that a catalogue lacks."""
    with (ROOT / "rules" / "locale" / f"{language}.po").open("rb") as source:
        translations = read_po(source)
    missing, wrong = [], []
    for entry in filter(lambda entry: entry.id, catalogue()):
        found = translations.get(entry.id, entry.context)
        if found is None or found.fuzzy or not all(_forms(found.string)[:2]):
            missing.append(entry.id)
            continue
        # Any form may say its count or leave it out, as in "a day".
        given = [_arguments(form) | ({"count"} if entry.pluralizable else set()) for form in _forms(entry.id)]
        for form in filter(None, _forms(found.string)):
            if not set.intersection(*given) - {"count"} <= _arguments(form) <= set.union(*given):
                wrong.append(form)
    assert (missing, wrong) == ([], [])
