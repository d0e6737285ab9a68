// Typed values stay in the page. They are left out where they live, and compared, here in the page,
// with every new string, because components copy them into attributes and text.
//
// A string that the page held before is no copy, so typing "Save" does not hide the Save button.
// Nor is a search result or a suggestion, unless the value is a secret. Nor is a field's label that happens
// to hold a typed word, as "Last name" does, unless it quotes that word.

import { Kind, type Row } from "./row";
import type { Listing } from "./tree";

const UNTYPED_INPUTS = new Set(["button", "submit", "reset", "image", "checkbox", "radio"]);
const SECRET_AUTOCOMPLETE = /password|one-time-code|cc-/;
const VALUE_ATTRIBUTE = /(^|[-:_])(value|valuenow|valuetext|model)$/;
const CHOICE_ELEMENT = /(option|radio|checkbox|switch|button|item|tab)$/;
/** Attributes that say what an element is, never what was typed in it. */
const STRUCTURAL = new Set(["id", "class", "type", "name", "role", "for", "slot", "part", "contenteditable"]);
/** Inside an editor even an id or a link is made from typed text. */
const KEPT_IN_EDITORS = new Set(["class", "type", "role", "contenteditable"]);
const RESULT_TAGS = new Set(["a", "button", "option", "li", "tr"]);
const RESULT_ROLES = new Set(["link", "button", "option", "listitem", "row", "menuitem", "treeitem"]);
/** Anything shorter occurs everywhere by chance. */
const SHORTEST_VALUE = 3;
/** A line of an editor that is this long is no search term, so it is treated as a secret. */
const SHORTEST_PROSE = 8;
const REMEMBERED_SECRETS = 64;
const WORD_CHARACTER = /[\p{L}\p{N}]/u;
const LABEL_ATTRIBUTES = new Set(["aria-label", "title", "label", "placeholder", "aria-placeholder"]);
/** One or two words, such as any label may hold. */
const PLAIN = /^\p{L}+( \p{L}+)?$/u;
/** What comes before a quoted value. The words are those of the daemon's quoting-words.txt. */
const QUOTING =
  /([:,="'“‘„«([–—|]|\s-|\b(for|is|as|named|called|value|current|currently|selected|typed|entered|editing|clear))\s*$/i;

interface Typed {
  value: string;
  /** It is plain words, and no password. */
  plain: boolean;
  /** Null for a secret, which is taken out wherever it occurs. */
  field: Row | null;
}

export function isEditor(row: Row): boolean {
  if (row.tag === "input" || row.tag === "textarea") return false;
  const editable = row.attribute("contenteditable");
  if (editable !== null && editable.toLowerCase() !== "false") return true;
  const role = row.attribute("role");
  return role === "textbox" || role === "searchbox" || ("editContext" in row.node && !!row.node.editContext);
}

export function isField(row: Row): boolean {
  if (row.nature !== 0) return false;
  return row.tag === "textarea" || (row.tag === "input" && !UNTYPED_INPUTS.has((row.node as HTMLInputElement).type));
}

/** Whether an attribute is one that holds typed values, whatever it holds now. */
export function holdsTypedValue(row: Row, attribute: string): boolean {
  if (row.sealed) return !KEPT_IN_EDITORS.has(attribute);
  if (attribute === "srcdoc") return true;
  if (!VALUE_ATTRIBUTE.test(attribute)) return false;
  return row.editor || isField(row) || (row.custom && !CHOICE_ELEMENT.test(row.tag));
}

export class TypedValues {
  private typed: Typed[] = [];
  /** Fields stay secret when a "show password" button changes their type. */
  private readonly secretFields = new WeakSet<Node>();
  /** A copy can outlive the field's own value. */
  private readonly pastSecrets = new Set<string>();

  gather(listing: Listing): void {
    const typed: Typed[] = [];
    const add = (value: string, field: Row | null, plain = PLAIN.test(value)) => {
      if (value.length >= SHORTEST_VALUE) typed.push({ value, plain, field });
    };
    const addLine = (line: string, field: Row) => add(line, line.length >= SHORTEST_PROSE ? null : field);
    for (const row of listing.controls.filter(isField)) {
      const field = row.node as HTMLInputElement;
      if (field.type === "password" || SECRET_AUTOCOMPLETE.test(field.autocomplete)) this.secretFields.add(field);
      if (this.secretFields.has(field)) this.remember(field.value);
      else if (row.tag === "textarea") for (const line of field.value.split("\n")) addLine(line.trim(), row);
      else if (field.type !== "hidden") add(field.value.trim(), row);
    }
    for (const row of listing.edited) {
      if (row.kind === Kind.Text) addLine((row.node as Text).data.trim(), row);
    }
    for (const secret of this.pastSecrets) add(secret, null, false);
    this.typed = typed.sort((a, b) => b.value.length - a.value.length);
  }

  /** Whether the description spells out a typed value that is no secret. */
  isMentionedIn(description: string): boolean {
    return this.typed.some(({ value, field }) => field && hasWord(description, value));
  }

  /** This field's value, if it is no secret and the description spells it out; otherwise "". */
  echo(row: Row, description: string): string {
    return this.typed.find(({ value, field }) => field === row && hasWord(description, value))?.value ?? "";
  }

  /** The text without the typed values that it copies. `row` is where it stands. */
  strip(text: string, row: Row | null, attribute = ""): string {
    if (this.typed.length === 0 || STRUCTURAL.has(attribute)) return text;
    for (const { value, plain, field } of this.typed) {
      if (value.length > text.length) continue;
      if (plain && row && text.includes(value) && isLabel(text, value, row, attribute)) continue;
      if (!field) {
        text = text.replaceAll(value, "");
        if (!row || attribute) for (const escaped of escapes(value)) text = text.replaceAll(escaped, "");
      } else if (row && text.includes(value) && !isResult(row, field)) {
        text = withoutWord(text, value);
      }
    }
    return text;
  }

  /** The address with the daemon's mark for each parameter that is a typed value, as in a link to the next results. */
  markParameters(address: string): string {
    if (this.typed.length === 0) return address;
    return address.replace(/(?<=[?&][^=&#]*=)[^&#]+/g, (written) => {
      const parameter = new URLSearchParams(`v=${written}`).get("v")?.trim();
      return this.typed.some(({ value }) => value === parameter) ? ":token" : written;
    });
  }

  private remember(secret: string): void {
    this.pastSecrets.delete(secret);
    this.pastSecrets.add(secret);
    for (const oldest of this.pastSecrets) {
      if (this.pastSecrets.size <= REMEMBERED_SECRETS) break;
      this.pastSecrets.delete(oldest);
    }
  }
}

/** How a value looks in a URL and in JSON. */
function escapes(value: string): string[] {
  const form = new URLSearchParams({ v: value }).toString().slice(2);
  return [form, form.replaceAll("+", "%20"), JSON.stringify(value).slice(1, -1)];
}

/** Whether the text labels a field, and holds the value as words of its own. */
function isLabel(text: string, value: string, row: Row, attribute: string): boolean {
  const isLabelElement = (outer: Row) => outer.tag === "label" || outer.tag === "legend";
  const labels = attribute
    ? LABEL_ATTRIBUTES.has(attribute) && (isField(row) || row.editor || row.custom)
    : row.closest(isLabelElement) !== null;
  if (!labels) return false;
  if (text.trim() !== value) {
    const pieces = text.split(value);
    return !pieces.slice(0, -1).some((before) => QUOTING.test(before));
  }
  // A whole copy goes into a title, or into an element of its own.
  if (!attribute) return row.parent !== null && isLabelElement(row.parent);
  const marks = ["name", "type", "placeholder"].map((name) => row.attribute(name) ?? "");
  return attribute === "label" || marks.some((mark) => mark.toLowerCase().includes(value.toLowerCase()));
}

function isResult(row: Row, field: Row): boolean {
  const result = row.closest((outer) => RESULT_TAGS.has(outer.tag) || RESULT_ROLES.has(outer.attribute("role") ?? ""));
  return result !== null && !field.isWithin(result);
}

function hasWord(text: string, word: string): boolean {
  return withoutWord(text, word) !== text;
}

function withoutWord(text: string, word: string): string {
  return text.replaceAll(word, (_: string, at: number) =>
    WORD_CHARACTER.test(text.charAt(at - 1) + text.charAt(at + word.length)) ? word : "",
  );
}
