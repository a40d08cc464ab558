"""axe-core's verdict on what a tab shows."""

from functools import cache

from tests.serving import settle

STANDARDS = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"]


@cache
def _axe():
    from axe_playwright_python.sync_playwright import Axe

    return Axe()


def violations(tab):
    """Each broken rule with the first elements that break it."""
    settle(tab)
    options = {"runOnly": STANDARDS, "resultTypes": ["violations"]}
    found = _axe().run(tab, options=options).response["violations"]
    return {
        rule["id"]: [
            f"{node['html'][:200]} {node['failureSummary'][-160:]}" for node in rule["nodes"][:4]
        ]
        for rule in found
    }
