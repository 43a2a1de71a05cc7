"""The practice table as a newcomer meets it: the real command, and a real browser at phone width."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from rules.registry import SYSTEMS

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
PATIENCE = 30_000
# What a player would tap, best first.
TAPS = ("Take", "Neutral", "Repeat", "Attack", "Move", "End turn", "Close round")


@contextmanager
def practice_table(folder, *arguments):
    env = {key: value for key, value in os.environ.items() if key != "DISCORD_TOKEN"}
    env["PYTHONPATH"] = str(Path(__file__).parents[2])
    command = [sys.executable, "-m", "bot", "--no-browser", *arguments]
    with subprocess.Popen(command, cwd=folder, env=env, text=True, stdout=subprocess.PIPE) as process:
        try:
            yield next(line.strip() for line in process.stdout if "http://" in line)
        finally:
            process.terminate()
            process.communicate()
    assert process.returncode == 0


class Page:
    def __init__(self, page):
        self.page, self.messages = page, page.locator("#channel-message-list > article")

    def after(self, action):
        """Do something, and wait for the bot's answer to it."""
        newest = self.messages.last.get_attribute("data-message-id")
        action()
        expect(self.messages.last).not_to_have_attribute("data-message-id", newest, timeout=PATIENCE)
        expect(self.page.locator("#preview-app")).to_have_attribute("aria-busy", "false", timeout=PATIENCE)

    def type_attack(self, target):
        self.page.get_by_role("textbox", name="Message").click()
        self.page.keyboard.type("/attack")
        self.page.get_by_role("option").filter(has_text="Attack a fighter").click()
        self.page.keyboard.type(target[:3])
        self.page.get_by_role("option", name=target).click()
        self.after(self.page.get_by_role("button", name="Send").click)

    def tap_something(self):
        buttons = self.messages.last.get_by_role("button")
        labels = buttons.all_inner_texts()
        label = next(label for wanted in TAPS for label in labels if label.startswith(wanted))
        self.after(buttons.filter(has_text=label).first.click)
        if label == "Attack":
            self.messages.last.get_by_role("combobox").first.click()
            self.after(self.page.get_by_role("option").filter(has_text="damage").first.click)
        elif label == "Move":
            self.after(self.messages.last.get_by_role("button").first.click)


@pytest.mark.skipif(BROWSER is None, reason="needs Chromium or Chrome on the PATH")
def test_a_newcomer_plays_a_fight_to_its_end_in_a_browser(tmp_path):
    with practice_table(tmp_path) as url, sync_playwright() as playwright:
        assert re.match(r"http://(127\.0\.0\.1|localhost):", url)
        browser = playwright.chromium.launch(executable_path=BROWSER, args=QUIET)
        table = Page(browser.new_page(viewport={"width": 390, "height": 844}))
        table.page.goto(url)
        expect(table.messages.last).to_contain_text("type /attack", timeout=PATIENCE)
        table.type_attack("Highwayman")
        expect(table.messages.last).to_contain_text(re.compile("Knight (hits|misses|attacks)|fends off Knight"))
        for _ in range(200):
            if re.search("Winner|A draw", table.messages.last.inner_text()):
                break
            table.tap_something()
        expect(table.messages.last).to_contain_text(re.compile("Winner|A draw"))


@pytest.mark.parametrize("system", SYSTEMS)
def test_each_system_has_a_practice_table_that_leaves_no_file_behind(tmp_path, system):
    with practice_table(tmp_path, "--practice", system) as url:
        assert url.startswith("http://")
    assert not list(tmp_path.iterdir())
