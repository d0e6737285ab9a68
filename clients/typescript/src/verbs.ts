// Each verb: what the daemon must find the element usable for, and the Playwright call that does it.

import type { Locator } from "playwright-core";
import type { Action } from "./finder";
import { NothingHappened, runOn } from "./script";

interface Timeout {
  timeout: number;
}

interface Verb {
  action: Action;
  /** Waits until the element can take the action, without acting. */
  prepare(element: Locator, options: Timeout): Promise<unknown>;
  perform(element: Locator, value: string, options: Timeout): Promise<unknown>;
}

const visible = (element: Locator, options: Timeout) => element.waitFor({ ...options, state: "visible" });
const attached = (element: Locator, options: Timeout) => element.waitFor({ ...options, state: "attached" });
const aimed = async (element: Locator, options: Timeout) => ({
  ...options,
  force: await runOn(element, "isUnderLabel"),
});

/** Not a trial click, whose events the page's own capturing listeners would see. */
async function pointedAt(element: Locator, options: Timeout): Promise<void> {
  await visible(element, options);
  await element.hover(await aimed(element, options));
}

const enabledAnd = (ready: Verb["prepare"]) => async (element: Locator, options: Timeout) => {
  await ready(element, options);
  if (await element.isDisabled(options)) throw new NothingHappened("the element is disabled");
};

async function submittable(element: Locator, options: Timeout): Promise<void> {
  await visible(element, options);
  const fault = await runOn(element, "submitFault");
  if (fault) throw new NothingHappened(fault);
}

const verb = (action: Action, prepare: Verb["prepare"], perform: Verb["perform"]): Verb => ({
  action,
  prepare,
  perform,
});

const click = (how: "click" | "dblclick", button: "left" | "right" = "left") =>
  verb("click", enabledAnd(pointedAt), async (element, _, options) =>
    element[how]({ ...(await aimed(element, options)), button }),
  );

export const VERBS = {
  click: click("click"),
  right_click: click("click", "right"),
  double_click: click("dblclick"),
  hover: verb("hover", pointedAt, () => Promise.resolve()),
  press: verb("press", visible, (element, keys, options) => element.press(keys, options)),
  type: verb("fill", enabledAnd(visible), (element, text, options) => element.fill(text, options)),
  select: verb("select", enabledAnd(visible), (element, option, options) => element.selectOption(option, options)),
  upload: verb("upload", attached, (element, file, options) => element.setInputFiles(file, options)),
  scroll: verb("read", visible, (element, _, options) => element.scrollIntoViewIfNeeded(options)),
  submit: verb("read", submittable, (element) => runOn(element, "submit")),
};
