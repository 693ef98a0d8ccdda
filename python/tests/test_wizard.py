import json

import pytest

pytest.importorskip("anywidget")


def ask(wizard, request):
    """As the page does, through the widget's channel."""
    sent = []
    wizard.send = sent.append
    wizard._handle_custom_msg({"id": 7, "request": request}, [])
    (message,) = sent
    assert message["id"] == 7
    return json.loads(message["reply"])


def test_the_wizard_answers_about_its_model(lake):
    wizard = lake.wizard()
    assert "Pike" in [each["name"] for each in ask(wizard, {"ask": "describe"})["conditions"]]
    reply = ask(wizard, {"ask": "wizard", "draft": {"pattern": "can occur", "slots": {"P": ["Veg-"]}}})
    assert reply["properties"][0]["result"] == lake.check(reply["formula"])[0].result == "fails"
    assert ask(wizard, {"ask": "nothing"})["errors"]


def test_a_hard_question_does_not_hold_the_kernel(endless):
    draft = {"pattern": "can occur", "slots": {"P": ["AG EF x = 0ud60_0"]}}
    assert "time limit" in json.dumps(ask(endless.wizard(timeout=0.05), {"ask": "wizard", "draft": draft}))
