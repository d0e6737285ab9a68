// Returns the page as markup and stylesheets that render the same with no script, image, font or server.
async () => {
  const expand = (sheet) =>
    Array.from(sheet.cssRules, (rule) => (rule instanceof CSSImportRule ? expand(rule.styleSheet) : rule.cssText)).join(
      "\n",
    );

  // The browser's own serialisation drops shorthands that hold var(), so the original text is better where it is whole.
  async function cssOf(sheet) {
    const original = sheet.href ? await fetch(sheet.href).then((reply) => reply.text()) : sheet.ownerNode?.textContent;
    const css = original?.trim() && !/@import/.test(original) ? original : expand(sheet);
    return sheet.media.length ? `@media ${sheet.media.mediaText} {${css}}` : css;
  }

  function keepState(element, copy) {
    if (element instanceof HTMLOptionElement) copy.toggleAttribute("selected", element.selected);
    else if (element.type === "checkbox" || element.type === "radio")
      copy.toggleAttribute("checked", !!element.checked);
    if (element.matches(":popover-open")) copy.dataset.frozen = "popover";
    if (element.matches("dialog:modal")) {
      copy.dataset.frozen = "modal";
      copy.removeAttribute("open");
    }
  }

  // Without its picture or its font, an icon would shrink to nothing.
  function keepSize(element, copy) {
    const isGlyph = !element.firstChild && getComputedStyle(element, "::before").content !== "none";
    const box = element.getBoundingClientRect();
    if (!box.width || !(isGlyph || element.localName === "img")) return;
    const style = getComputedStyle(element);
    const isInline = style.display === "inline";
    copy.style.width = isInline ? `${box.width}px` : style.width;
    copy.style.height = isInline ? `${box.height}px` : style.height;
    if (isInline) copy.style.cssText += "display:inline-block;overflow:hidden";
  }

  const inert = document.implementation.createHTMLDocument();
  const root = inert.importNode(document.documentElement, true);
  const copies = root.getElementsByTagName("*");
  Array.from(document.documentElement.getElementsByTagName("*")).forEach((element, index) => {
    const copy = copies[index];
    keepState(element, copy);
    keepSize(element, copy);
    for (const name of copy.getAttributeNames()) {
      if (/^on\w+$/.test(name)) copy.setAttribute(name, "");
      else if (copy.localName === "iframe" && name.startsWith("src")) copy.removeAttribute(name);
    }
  });
  for (const active of root.querySelectorAll("base, link, meta[http-equiv], noscript, script, style")) active.remove();

  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets].filter((sheet) => !sheet.disabled);
  const styles = await Promise.allSettled(sheets.map(cssOf));
  return {
    html: (document.compatMode === "CSS1Compat" ? "<!doctype html>" : "") + root.outerHTML,
    styles: styles.map((style) => style.value ?? "").filter((css) => css.trim()),
  };
};
