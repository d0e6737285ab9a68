// Lists what a page shows, an element a line, each under its index in document order.
() => {
  const indexes = new Map(Array.from(document.querySelectorAll("*"), (element, index) => [element, index]));
  const notable =
    /^(a|aside|button|dialog|fieldset|footer|form|h\d|header|i|img|input|label|li|main|nav|select|summary|svg|table|td|textarea|th|tr)$/;
  const attributes = [
    "role",
    "type",
    "aria-label",
    "title",
    "placeholder",
    "alt",
    "value",
    "disabled",
    "contenteditable",
  ];

  function* lines(element, indent) {
    const style = getComputedStyle(element);
    if (style.display === "none") return;
    const { x, y, width, height } = element.getBoundingClientRect();
    const texts = Array.from(element.childNodes, (node) => (node instanceof Text ? node.data : " "));
    const text = texts.join("").trim().replace(/\s+/g, " ").slice(0, 80);
    const facts = attributes.filter((name) => element.hasAttribute(name));
    const looksClickable = style.cursor === "pointer" && getComputedStyle(element.parentElement).cursor !== "pointer";
    const isNotable = text || facts.length || looksClickable || notable.test(element.localName);
    const isListed = isNotable && width && height && style.visibility === "visible";
    if (isListed) {
      if (!text && element.hasAttribute("class")) facts.push("class");
      const told = facts.map((name) => `${name}=${element.getAttribute(name).slice(0, 36)}`);
      const parts = [indexes.get(element), element.localName, text && `"${text}"`, ...told, `@${x | 0},${y | 0}`];
      yield indent + parts.filter(Boolean).join(" ");
    }
    if (element.localName === "select" || element.localName === "svg") return;
    for (const child of element.children) yield* lines(child, isListed ? indent + " " : indent);
  }

  return [...lines(document.body, "")].join("\n");
};
