"""Fails if a text of a plot lies on another, is off the page, or is too small: check_labels.py FILE..."""

import itertools
import sys
import xml.etree.ElementTree as ElementTree

# The advances of DejaVu Sans, the widest of the usual fonts, in ems. Digits and the rest take 0.636.
ADVANCES = {"ijl'": 0.278, " ,.": 0.318, "/:;": 0.337, "f-": 0.361, "rt": 0.411, "cs": 0.55, "→×^+=w": 0.838,
            "m%": 0.974, "…": 1.0}


def box_of(text):
    kind = text.get("class")
    size = float(text.get("font-size"))
    assert size >= 7.5, f"{text.text} is too small"
    width = size * sum(next((ems for group, ems in ADVANCES.items() if c in group), 0.636) for c in text.text)
    width *= 1.1 if kind in ("title", "chosen") else 1
    left = float(text.get("x")) - width * {"note": 0, "title": 0, "down": 1}.get(kind, 0.5)
    base = float(text.get("y"))
    return left, base - 0.76 * size, left + width, base, text.text


for name in sys.argv[1:]:
    page = ElementTree.parse(name).getroot()
    boxes = [box_of(text) for text in page.iter("{http://www.w3.org/2000/svg}text")]
    assert boxes, f"{name} has no text"
    for left, top, right, bottom, text in boxes:
        assert min(left, top, float(page.get("width")) - right, float(page.get("height")) - bottom) >= 0, \
            f"{name}: {text} is off the page"
    for a, b in itertools.combinations(boxes, 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1], f"{name}: {a[4]} lies on {b[4]}"
