"""The process: its settings, client, referee, storage and views."""

from rules import moved

moved.install()
