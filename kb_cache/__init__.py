"""The starter cache, the tables that it is partly built from, and the notices of its sources."""

from pathlib import Path

STARTER = Path(__file__).with_name("starter.db")
TABLES = Path(__file__).with_name("tables")
