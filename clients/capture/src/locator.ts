// Writes a path in Playwright's selector language. Its CSS engine pierces shadow roots, so on a page
// that has some, each step also says which root it means.

import { parentNode } from "./dom";
import type { Path } from "./protocol";

export function locatorFor(path: Path, elements: Element[], hasShadowRoots: boolean): string {
  const parts: string[] = [];
  path.forEach(({ selector, guard }, index) => {
    const element = elements[index];
    if (index > 0 && element) parts.push(...inShadowRoot(selector, element));
    else parts.push(`css=${selector}`, ...(hasShadowRoots ? ["xpath=self::*[ancestor-or-self::html]"] : []));
    if (guard) parts.push(`xpath=${withoutFinalBackslashes(guard)}`);
  });
  return parts.join(" >> ");
}

/**
 * Playwright's `>` crosses shadow boundaries and XPath's ancestors do not, so the two depths agree
 * only for the elements of the host's own shadow root.
 */
function inShadowRoot(selector: string, element: Element): string[] {
  let depth = 0;
  for (let node = parentNode(element); node instanceof Element; node = parentNode(node)) depth++;
  const anchored = /^:host\s*>/.exec(selector);
  const css = anchored
    ? `:scope >${selector.slice(anchored[0].length)}`
    : `:scope${" > *".repeat(depth)} > :is(${selector})`;
  return [`css=${css}`, `xpath=self::*[count(ancestor::*)=${depth}]`];
}

/** To Playwright's parser, though not to XPath, a backslash escapes the quote that ends a literal. */
function withoutFinalBackslashes(xpath: string): string {
  return xpath.replace(/"[^"]*"|'[^']*'/g, (literal) =>
    literal.at(-2) === "\\"
      ? `substring(${literal.slice(0, -1)} ${literal.charAt(0)}, 1, ${literal.length - 2})`
      : literal,
  );
}
