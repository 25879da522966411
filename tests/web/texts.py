"""Find every text that the website translates."""

import ast
from pathlib import Path

from jinja2 import Environment
from jinja2.ext import extract_from_ast

import opinion.web
from opinion.frontier.base import State
from opinion.frontier.explain import REASONS, Explanation

FOLDER = Path(opinion.web.__file__).parent


def texts_in_use():
    found = []
    for file in sorted(FOLDER.glob("templates/*")):
        found += [text for _, _, text in extract_from_ast(Environment().parse(file.read_text("utf-8")), ("_",), False)]
    texts = [text[0] for text in found]
    for file in sorted(FOLDER.glob("*.py")):
        calls = (node for node in ast.walk(ast.parse(file.read_text("utf-8"))) if isinstance(node, ast.Call))
        texts += [call.args[0].value for call in calls if getattr(call.func, "id", "") == "_"]
    unexplained = (Explanation("", state, *[None] * 7).sentence for state in (None, *State))
    return {*texts, *REASONS.values(), *unexplained}
