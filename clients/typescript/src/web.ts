// The browser verbs. A target is CSS, XPath or a description, and may be followed by fallbacks.

import { realpath, writeFile } from "node:fs/promises";
import type { Locator } from "playwright-core";
import { act, type ActionOptions, type ActionResult, maskedScreenshot, trapped } from "./actions";
import type { Client } from "./client";
import { confirm, type Found, type Hop } from "./confirm";
import { Refusal, WrongState } from "./errors";
import { type Answer, Finder, type FindOptions, matchesOf, type QueryOptions, type Where } from "./finder";
import { type Match, Presence } from "./generated/selectord/v1/resolution_pb";
import type { ReadResponse } from "./generated/selectord/v1/selector_pb";
import { Patience, within } from "./patience";
import { type SessionOptions, signIn } from "./session";
import { VERBS } from "./verbs";

/** Strings, and then perhaps options. */
type Arguments<Options> = string[] | [...string[], Options];
type Acting = Arguments<ActionOptions>;
type Asking = Arguments<QueryOptions>;

const ITSELF = "self::*";

/** A page, or one element of it. An element's verbs search inside it, and without a target apply to itself. */
export class Web {
  #finder: Finder;
  #found: Found | undefined;
  #trail = "";

  constructor(where: Where, client?: Client) {
    this.#finder = Finder.at(where, client);
  }

  /** Playwright's own locator, if this is an element. */
  get locator(): Locator | undefined {
    return this.#finder.scope;
  }

  /** What the daemon said of this element when it was found. */
  get match(): Match | undefined {
    return this.#found?.match;
  }

  async navigate(url: string, options: ActionOptions = {}): Promise<ActionResult> {
    const prepare = () => Promise.resolve((timeout: number) => this.#finder.frame.goto(url, within(timeout)));
    return act(this.#finder, { name: `navigate to ${url.replace(/[?#].*/s, "")}`, prepare }, options);
  }

  async click(...targets: Acting): Promise<ActionResult> {
    return this.#act("click", ...split(targets));
  }

  async rightClick(...targets: Acting): Promise<ActionResult> {
    return this.#act("right_click", ...split(targets));
  }

  async doubleClick(...targets: Acting): Promise<ActionResult> {
    return this.#act("double_click", ...split(targets));
  }

  async hover(...targets: Acting): Promise<ActionResult> {
    return this.#act("hover", ...split(targets));
  }

  async scrollTo(...targets: Acting): Promise<ActionResult> {
    return this.#act("scroll", ...split(targets));
  }

  /** Submits the form that the target is, or is in. */
  async submitForm(...targets: Acting): Promise<ActionResult> {
    return this.#act("submit", ...split(targets));
  }

  /** `typeText(target, text)` replaces the field's text. The text never goes to the daemon. */
  async typeText(...targetAndText: Acting): Promise<ActionResult> {
    return this.#act("type", ...splitWithValue(targetAndText));
  }

  /** `press(target, "Control+A")`. On a page, `press("Enter")` goes to whatever has the focus. */
  async press(...targetAndKeys: Acting): Promise<ActionResult> {
    return this.#act("press", ...splitWithValue(targetAndKeys));
  }

  /** `selectOption(target, option)`, by the option's value or label. */
  async selectOption(...targetAndOption: Acting): Promise<ActionResult> {
    return this.#act("select", ...splitWithValue(targetAndOption));
  }

  async uploadFile(file: string, ...targets: Acting): Promise<ActionResult> {
    return this.#act("upload", ...split(targets), await realpath(file));
  }

  async getText(...given: Asking): Promise<string> {
    const [targets, options] = split(given);
    const { locator } = await this.#locate(targets, { ...options, action: "read" });
    return (await locator.innerText(within(this.#finder.client.timeout))).trim();
  }

  /** Answers at once. Where the daemon cannot tell, it throws: a guess is never "hidden". */
  async isVisible(...given: Asking): Promise<boolean> {
    const [targets, options] = this.#question(...split(given));
    return this.#finder.until(targets, { ...options, timeout: options.timeout ?? 0 }, shows);
  }

  /** `waitFor(target)` or `waitFor(target, "hidden")`. An absent element counts as hidden. */
  async waitFor(...targetAndState: Asking): Promise<void> {
    const [targets, options] = split(targetAndState);
    const onlyState = this.locator && targets.length === 1 && ["visible", "hidden"].includes(targets[0] ?? "");
    const [state = "visible"] = targets.splice(onlyState ? 0 : 1, 1);
    if (state !== "visible" && state !== "hidden")
      throw new TypeError(`the state to wait for is "visible" or "hidden", not "${state}"`);
    await this.#finder.until(...this.#question(targets, options), (answer) => {
      if (shows(answer) === (state === "visible")) return;
      matchesOf(answer);
      throw new WrongState(answer.description, { ...answer.response, reason: `it did not become ${state} in time` });
    });
  }

  async isEnabled(...targets: Asking): Promise<boolean> {
    return !(await this.#inspect(targets)).disabled;
  }

  async isChecked(...targets: Asking): Promise<boolean> {
    return (await this.#inspect(targets)).checked;
  }

  /** An input's type, or "select", "textarea" or "contenteditable"; empty for anything else. */
  async getInputType(...targets: Asking): Promise<string> {
    return (await this.#inspect(targets)).inputType;
  }

  /** A select's options, or the radios or checkboxes in the element or in its group. */
  async getOptions(...given: Asking): Promise<Web[]> {
    const [targets, options] = this.#question(...split(given));
    const choices = (answer: Answer) =>
      confirm(answer.snapshot, answer.description, matchesOf(answer)[0]?.choices ?? []);
    return this.#each(await this.#finder.until(targets, { ...options, withChoices: true }, choices), split(given)[0]);
  }

  async getElement(...given: Asking): Promise<Web> {
    const [targets, options] = split(given);
    return this.#scoped(await this.#finder.find(some(targets), options), quoted(targets));
  }

  async getElements(...given: Asking): Promise<Web[]> {
    const [targets, options] = split(given);
    return this.#each(await this.#finder.findAll(some(targets), options), targets);
  }

  /** A bounded view of the whole page. Pass a response's `cursor` for the rest. */
  read(cursor = ""): Promise<ReadResponse> {
    return this.#finder.read(cursor);
  }

  /** A PNG of the viewport, with the fields painted over unless `mask` is false. */
  async screenshot(file?: string, { mask = true } = {}): Promise<Buffer> {
    const image = await (mask ? maskedScreenshot(this.#finder) : this.#finder.frame.page().screenshot());
    if (file !== undefined) await writeFile(file, image);
    return image;
  }

  /** Ends signed in at `targetUrl`, and runs `login` only if it must. Without `login`, a person signs in. */
  session(name: string, targetUrl: string, login?: (web: Web) => Promise<unknown>, options: SessionOptions = {}) {
    return signIn(this.#finder, name, targetUrl, login && (() => login(this)), options);
  }

  #act(name: keyof typeof VERBS, targets: string[], options: ActionOptions, value = ""): Promise<ActionResult> {
    const verb = VERBS[name];
    const toFocus = name === "press" && targets.length === 0 && !this.locator;
    if (!toFocus && !this.locator) some(targets);
    const prepare = async (timeout: number) => {
      if (toFocus) return () => this.#finder.frame.page().keyboard.press(value);
      const patience = new Patience(timeout);
      const option = name === "select" ? value : undefined;
      const { locator, hop } = await this.#locate(targets, { ...options, action: verb.action, option, timeout });
      await verb.prepare(locator, within(patience.left));
      const perform = (limit: number) => verb.perform(locator, value, within(limit));
      return hop && verb.action === "click" ? (limit: number) => trapped(hop, limit, () => perform(limit)) : perform;
    };
    // A single key is a typed character.
    const shown = name === "select" || (name === "press" && [...value].length > 1);
    const words = [name, shown ? quoted([value]) : "", quoted(targets), this.#trail];
    return act(this.#finder, { name: words.filter(Boolean).join(" "), prepare }, options);
  }

  async #locate(targets: string[], options: FindOptions): Promise<{ locator: Locator; hop?: Hop }> {
    if (targets.length === 0 && this.locator) return this.#found ?? { locator: this.locator };
    return this.#finder.find(some(targets), options);
  }

  #question(targets: string[], options: QueryOptions): [string[], FindOptions] {
    if (targets.length === 0 && this.locator) return [[ITSELF], { ...options, action: "inspect", syntax: "xpath" }];
    return [some(targets), { ...options, action: "inspect" }];
  }

  async #inspect(given: Asking): Promise<Match> {
    return (await this.#finder.find(...this.#question(...split(given)))).match;
  }

  #each(found: Found[], targets: string[]): Web[] {
    return found.map((one, index) => this.#scoped(one, `${quoted(targets)} #${index + 1}`));
  }

  #scoped(found: Found, words: string): Web {
    const element = new Web(found.locator, this.#finder.client);
    element.#finder = this.#finder.inside(found);
    element.#found = found;
    element.#trail = `in ${words} ${this.#trail}`.trim();
    return element;
  }
}

function split<Options extends object>(given: Arguments<Options>): [string[], Partial<Options>] {
  const last = given.at(-1);
  const strings = typeof last === "object" ? given.slice(0, -1) : [...given];
  // An undefined text would shift the target into its place.
  if (!strings.every((item) => typeof item === "string")) throw new TypeError("targets and values must be strings");
  return [strings, typeof last === "object" ? last : {}];
}

/** Reads `(value)` and `(target, value, ...fallbacks)`. */
function splitWithValue(given: Acting): [string[], ActionOptions, string] {
  const [targets, options] = split(given);
  const [value = ""] = targets.splice(some(targets).length > 1 ? 1 : 0, 1);
  return [targets, options, value];
}

function some(targets: string[]): string[] {
  if (targets.length === 0) throw new TypeError("name a target: CSS, XPath or a description");
  return targets;
}

function quoted(targets: string[]): string {
  return targets.map((target) => `"${target}"`).join(" or ");
}

function shows({ description, response }: Answer): boolean {
  if (response.presence === Presence.UNSPECIFIED) throw Refusal.of(description, response);
  return response.presence === Presence.VISIBLE;
}
