from django.conf import settings
from django.core.management import call_command


def test_the_migrations_match_the_models(db, capsys):
    call_command("makemigrations", "--dry-run")
    assert "No changes detected" in capsys.readouterr().out


def test_no_template_has_an_inline_script_or_style():
    for file in settings.TEMPLATES[0]["DIRS"][0].rglob("*.html"):
        text = file.read_text("utf-8")
        assert text.count("<script") == text.count('<script type="module" src='), file
        assert not any(mark in text for mark in ["<style", " style=", " onclick=", "hx-on"]), file
