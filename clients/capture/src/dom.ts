// A form's controls, and a document's named images, shadow the DOM's own properties:
// with <input name="firstChild">, `form.firstChild` is that input. These accessors cannot be shadowed.

function getter<Owner extends object, Key extends keyof Owner>(prototype: Owner, key: Key) {
  const get = Object.getOwnPropertyDescriptor(prototype, key)?.get as (this: Owner) => Owner[Key];
  return (owner: Owner) => get.call(owner);
}

export const nodeType = getter(Node.prototype, "nodeType");
export const firstChild = getter(Node.prototype, "firstChild");
export const nextSibling = getter(Node.prototype, "nextSibling");
export const parentNode = getter(Node.prototype, "parentNode");
export const localName = getter(Element.prototype, "localName");
export const namespace = getter(Element.prototype, "namespaceURI");
export const shadowRoot = getter(Element.prototype, "shadowRoot");

/** ChromeDriver writes this attribute on a frame each time that it enters it. It is no part of the page. */
export const DRIVERS_MARK = "cd_frame_id_";

export const { checkVisibility, getAttribute, getAttributeNames, getBoundingClientRect, matches } = Element.prototype;

export function selectAll(root: Document | ShadowRoot, selector: string): NodeListOf<Element> {
  return (root === document ? Document : DocumentFragment).prototype.querySelectorAll.call(root, selector);
}

export function rootOf(node: Node): Document | ShadowRoot {
  return Node.prototype.getRootNode.call(node) as Document | ShadowRoot;
}

export function focusedElement(): Element | null {
  let element = document.activeElement;
  for (let inner; element && (inner = shadowRoot(element)?.activeElement);) element = inner;
  return element === document.body ? null : element;
}

export function elementAtPoint(x: number, y: number): Element | null {
  let element = document.elementFromPoint(x, y);
  for (let inner; element && (inner = shadowRoot(element)?.elementFromPoint(x, y)) && inner !== element;) {
    if (rootOf(inner) !== shadowRoot(element)) break;
    element = inner;
  }
  return element;
}
