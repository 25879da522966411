"""Pagers that a script writes, in the content management systems of Chinese official sites."""

import re

from opinion.extraction.markup import Element

_QUOTED = r"""\s*['"]([\w./-]*)['"]\s*"""
_COUNT = r"""\s*['"]?(\d{1,6})['"]?\s*"""
_FROM_ZERO = re.compile(rf"createPage\w*\({_COUNT},{_COUNT},{_QUOTED},{_QUOTED}[,)]", re.IGNORECASE)
_FROM_ONE = re.compile(rf"createPage\w*\({_QUOTED},{_COUNT},{_COUNT},{_QUOTED},{_QUOTED}[,)]", re.IGNORECASE)
_VARIABLES = [re.compile(rf"var\s+{name}\s*={_COUNT}") for name in ("countPage", "currentPage")]
_FILE_NAME = re.compile(
    r"""(?<!\w)(\w+?)["'\\\s+]*+_["'\\\s+]*\+\s*+\(?\s*+(?:nextPage|currentPage\s*\+\s*1)\W+(s?html?)"""
)


def scripted_next(root: Element) -> tuple[Element | None, str]:
    """The script that writes the pager, and the address that it would link to; empty on the last page."""
    for script in root.iter("script"):
        text = script.text or ""
        if "Page" not in text and "page" not in text:
            continue
        if call := _FROM_ZERO.search(text):
            count, index, name, suffix = call.groups()
            return script, f"{name}_{int(index) + 1}.{suffix.lstrip('.')}" if int(index) + 1 < int(count) else ""
        if call := _FROM_ONE.search(text):
            _, count, number, name, suffix = call.groups()
            return script, f"{name}_{int(number) + 1}.{suffix.lstrip('.')}" if int(number) < int(count) else ""
        total, current = (variable.search(text) for variable in _VARIABLES)
        if total and current and (file := _FILE_NAME.search(text)):
            return script, f"{file[1]}_{int(current[1]) + 1}.{file[2]}" if int(current[1]) + 1 < int(total[1]) else ""
    return None, ""
