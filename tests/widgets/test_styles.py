import re
from collections import defaultdict
from pathlib import Path

import projectl


def test_no_two_sheets_define_the_same_class():
    """A page's sheet stays loaded, so a shared name restyles the pages visited after it."""
    sheets, users = defaultdict(set), defaultdict(set)
    for path in Path(projectl.__file__).parent.rglob("*.css"):
        text = re.sub(r"/\*.*?\*/", "", path.read_text(encoding="utf-8"), flags=re.DOTALL)
        for selectors in re.findall(r"([^{}]+)\{", text):
            for selector in re.sub(r"\(.*?\)", "", selectors).split(","):
                if re.fullmatch(r"\.pl-[\w-]+", selector.strip()):
                    sheets[selector.strip()].add(path.name)
                for name in re.findall(r"\.pl-[\w-]+", selector):
                    users[name].add(path.name)
    assert sheets[".pl-panel"] == {"projectl.css"}
    assert {name: found for name, found in sheets.items() if len(found) > 1} == {}
    of_one_page = [name for name, found in sheets.items() if found != {"projectl.css"}]
    borrowed = {name for name in of_one_page if users[name] - sheets[name] - {"projectl.css"}}
    assert borrowed == {".pl-story"}  # Replay places the move list's own text
