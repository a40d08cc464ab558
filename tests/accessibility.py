"""What axe-core finds in a tab, and two faults that it does not look for."""

from axe_playwright_python.sync_playwright import Axe

OPTIONS = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], "resultTypes": ["violations"]}
DRAWINGS_LEFT_OUT = {"exclude": [".main-svg"]}  # Plotly's thousands of paths
SHOWN = """[...document.querySelectorAll("body *:not(.js-plotly-plot *)")]
    .filter((node) => node.checkVisibility({ visibilityProperty: true }))"""
OWN_RULES = {
    "shows a hand, but the keyboard cannot reach it": """(node) => {
        const hand = (one) => getComputedStyle(one).cursor === "pointer";
        const reached = `a[href], button, input, select, summary, label,
            [role=tab], [tabindex="0"]`;
        const optional = ".pl-toast, .pl-strips"; // one goes by itself, and the other has a slider
        return hand(node) && !hand(node.parentElement)
            && !node.closest(`${reached}, ${optional}`) && !node.querySelector(reached);
    }""",
    "cut off at the side": """(node) =>
        !node.matches("input, select, textarea") && node.clientWidth > 1
        && getComputedStyle(node).overflowX !== "visible" && node.scrollWidth > node.clientWidth + 1
    """,
}


def violations(tab):
    """Each broken rule with the first elements that break it."""
    if not tab.evaluate("'axe' in window"):
        tab.evaluate(Axe().axe_script)
    broken = tab.evaluate(
        "async (asked) => (await axe.run(...asked)).violations", [DRAWINGS_LEFT_OUT, OPTIONS]
    )
    found = {
        rule["id"]: [f"{one['html'][:200]} {one['failureSummary'][-160:]}" for one in rule["nodes"]]
        for rule in broken
    }
    for rule, breaks in OWN_RULES.items():
        found[rule] = tab.evaluate(
            f"{SHOWN}.filter({breaks}).map((node) => node.outerHTML.slice(0, 200))"
        )
    if tab.evaluate("document.documentElement.scrollWidth > innerWidth"):
        found["wider than the window"] = ["the page"]
    return {rule: nodes[:4] for rule, nodes in found.items() if nodes}
