"""A page as a plain tree, and the changes that a redeploy makes to it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from random import Random

from selectolax.lexbor import LexborHTMLParser, LexborNode

# Numbers every element of the original. The daemon reads no attribute of this name.
MARK = "mark"
VOID = {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track", "wbr"}
RAW = {"script", "style", "noscript", "iframe", "template", "xmp", "noembed", "noframes"}
ID_REFERENCES = {"id", "for", "form", "list", "aria-labelledby", "aria-describedby", "aria-controls", "aria-owns"}
CONTAINERS = {"body", "div", "section", "main", "form", "header", "footer", "nav", "li", "td"}
WORDS = ["Amber", "Birch", "Cedar", "Dune", "Ember", "Fjord", "Grove", "Heath", "Islet", "Juniper"]


@dataclass(eq=False)
class Element:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element | str"] = field(default_factory=list)

    def walk(self) -> Iterator["Element"]:
        yield self
        for child in self.children:
            if isinstance(child, Element):
                yield from child.walk()

    def copy(self) -> "Element":
        children = [child if isinstance(child, str) else child.copy() for child in self.children]
        return Element(self.tag, dict(self.attributes), children)

    def __str__(self) -> str:
        attributes = "".join(f' {name}="{escape(value)}"' for name, value in self.attributes.items())
        inside = "".join(escape(child) if isinstance(child, str) else str(child) for child in self.children)
        return f"<{self.tag}{attributes}>" + ("" if self.tag in VOID else f"{inside}</{self.tag}>")


def parse(html: str) -> Element:
    def convert(node: LexborNode) -> Element:
        attributes = {name: value or "" for name, value in node.attributes.items() if re.fullmatch(r"[\w:-]+", name)}
        inside = [] if node.tag in RAW else list(node.iter(include_text=True))
        kept = [child for child in inside if child.is_element_node or child.is_text_node]
        return Element(node.tag, attributes, [convert(one) if one.is_element_node else one.text() for one in kept])

    root = convert(LexborHTMLParser(html).root)
    for number, element in enumerate(root.walk()):
        element.attributes[MARK] = str(number)
    return root


def rename(root: Element, targets: set[str], random: Random) -> None:
    """Every class and id becomes a hash, as a build makes them."""
    names: dict[str, str] = {}
    for element in root.walk():
        for name in sorted(element.attributes.keys() & {"class", *ID_REFERENCES}):
            old = element.attributes[name].split()
            element.attributes[name] = " ".join(names.setdefault(one, f"x{random.getrandbits(32):08x}") for one in old)


def wrap(root: Element, targets: set[str], random: Random) -> None:
    """Each target, and one block in ten, gets a new parent."""
    for parent in list(root.walk()):
        for index, child in enumerate(parent.children):
            if isinstance(child, Element):
                is_block = child.tag == "div" and random.random() < 0.1
                if is_block or child.attributes.get(MARK) in targets:
                    parent.children[index] = Element("div" if is_block else "span", {}, [child])


def insert(root: Element, targets: set[str], random: Random) -> None:
    """New links, buttons and text, in one container in ten and beside each target."""
    for parent in list(root.walk()):
        is_beside = any(isinstance(one, Element) and one.attributes.get(MARK) in targets for one in parent.children)
        if parent.tag in CONTAINERS and (is_beside or random.random() < 0.1):
            words = " ".join(random.sample(WORDS, 2))
            link = Element("a", {"href": "/" + words.replace(" ", "-").lower()}, [words])
            new = random.choice([link, Element("button", {"type": "button"}, [words]), Element("p", {}, [words])])
            parent.children.insert(random.choice([0, len(parent.children)]), new)


def resort(root: Element, targets: set[str], random: Random) -> None:
    """The items of every list, and the rows of every table, change places."""
    for parent in list(root.walk()):
        kinds = Counter((one.tag, one.attributes.get("class")) for one in parent.children if isinstance(one, Element))
        places = [
            index
            for index, one in enumerate(parent.children)
            if isinstance(one, Element)
            and (
                one.tag in {"li", "tr", "article"}
                or (one.tag == "div" and kinds["div", one.attributes.get("class", "")] > 2)
            )
        ]
        for index, item in zip(places, random.sample([parent.children[at] for at in places], len(places)), strict=True):
            parent.children[index] = item


def combine(root: Element, targets: set[str], random: Random) -> None:
    for mutation in (resort, insert, wrap, rename):
        mutation(root, targets, random)


def remove(root: Element, targets: set[str], random: Random) -> None:
    for parent in list(root.walk()):
        kept = (one for one in parent.children if isinstance(one, str) or one.attributes.get(MARK) not in targets)
        parent.children = list(kept)


MUTATIONS = [rename, wrap, insert, resort, combine, remove]
