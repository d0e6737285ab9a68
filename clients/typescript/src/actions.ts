// Runs an action at most once, and says whether it happened.
//
// Everything up to the driver's input call is free of effects, so a failure there is `failed` and is
// tried once more. Any error from that call on is `uncertain`, unless it is known that nothing was sent.

import type { Hop } from "./confirm";
import { DaemonError, DaemonUnavailable, ExpectationFailed, Handoff, PageChanged, Uncertain } from "./errors";
import { Finder, type QueryOptions } from "./finder";
import { ActionResult as Ending, SelectorService } from "./generated/selectord/v1/selector_pb";
import { Patience } from "./patience";
import { NothingHappened, run, unlessInterrupted } from "./script";
import { walk } from "./snapshot";

/** The trap outlasts the driver's own time limit by this much. */
const TRAP_SPARE_MILLISECONDS = 5000;

export interface ActionOptions extends QueryOptions {
  /** An idempotency key: the same key again gives the recorded result, and does not act. */
  key?: string;
  /** An element that must appear afterwards. */
  expect?: string;
  /** The URL must change afterwards; to one that contains this, if it is a string. */
  expectUrl?: boolean | string;
}

/** An action that is done. One that failed or is uncertain throws an ActionError. */
export interface ActionResult {
  status: "done";
  /** An earlier call with the same key did it, and this one did nothing. */
  recorded: boolean;
}

export interface Plan {
  /** The verb and its target. It is shown in errors and sent to the daemon, so it holds no typed value. */
  name: string;
  /** Gets ready without any effect, and gives the call that acts. */
  prepare(timeout: number): Promise<(timeout: number) => Promise<unknown>>;
}

export async function act(finder: Finder, plan: Plan, options: ActionOptions): Promise<ActionResult> {
  const { client } = finder;
  const { key, within = "", variables = {} } = options;
  if (key === undefined) {
    await carryOut(finder, plan, options);
    return { status: "done", recorded: false };
  }

  const { namespace } = client;
  const action = JSON.stringify([plan.name, within, Object.entries(variables).sort(([a], [b]) => (a < b ? -1 : 1))]);
  const { ticket, result, detail } = await client.call(SelectorService.method.beginAction, { key, action, namespace });
  if (!ticket) {
    if (result === Ending.DONE) return { status: "done", recorded: true };
    throw new Uncertain(plan.name, detail || "an earlier call with this key never finished", { recorded: true });
  }
  const record = (result: Ending, detail = "") =>
    client
      .call(SelectorService.method.finishAction, { key, ticket, result, detail, namespace })
      .catch((error: Error) => {
        process.emitWarning(
          `the result of ${plan.name} was not recorded, so its key stays uncertain: ${error.message}`,
          "selectord",
        );
      });
  try {
    await carryOut(finder, plan, options);
  } catch (error) {
    await (error instanceof Uncertain ? record(Ending.UNCERTAIN, error.detail) : record(Ending.FAILED));
    throw error;
  }
  await record(Ending.DONE);
  return { status: "done", recorded: false };
}

/** Throws Uncertain, or else another error only if nothing happened. */
async function carryOut(finder: Finder, plan: Plan, options: ActionOptions): Promise<void> {
  const timeout = options.timeout ?? finder.client.timeout;
  let failure;
  // The second try reads the page once and resolves once.
  for (const wait of [timeout, 0]) {
    let perform;
    try {
      perform = await plan.prepare(wait);
    } catch (error) {
      if (error instanceof DaemonError || error instanceof DaemonUnavailable || error instanceof TypeError) throw error;
      failure = error;
      continue;
    }
    const urlBefore = finder.frame.url();
    try {
      await perform(timeout);
    } catch (cause) {
      failure = cause;
      if (cause instanceof NothingHappened) continue;
      // The driver's own message can quote what was typed.
      throw new Uncertain(plan.name, `the driver raised ${cause instanceof Error ? cause.name : "an error"}`, {
        cause,
      });
    }
    return checkEffect(finder, plan, options, urlBefore, new Patience(timeout));
  }
  throw new Handoff(plan.name, failure, finder.frame.url(), await maskedScreenshot(finder).catch(() => undefined));
}

async function checkEffect(
  { frame, client }: Finder,
  plan: Plan,
  options: ActionOptions,
  urlBefore: string,
  patience: Patience,
) {
  const { expect, expectUrl, variables } = options;
  // A request that fails also changes the URL, to that of the browser's error page.
  const arrived = (url: string) =>
    url !== urlBefore && !url.startsWith("chrome-error:") && (expectUrl === true || url.includes(expectUrl || ""));
  while (expectUrl && !arrived(frame.url())) {
    if (!(await patience.pause())) throw new ExpectationFailed(plan.name, "the URL did not change as expected");
  }
  if (!expect) return;
  await new Finder(frame, client).find([expect], { variables, timeout: patience.left }).catch((cause: unknown) => {
    throw new ExpectationFailed(plan.name, "its expected effect did not show", { cause });
  });
}

/** Clicks while the page checks, as the press arrives, that it goes to the element that was described. */
export async function trapped({ document: { frame }, path }: Hop, timeout: number, click: () => Promise<unknown>) {
  await run(frame, "arm", path, timeout + TRAP_SPARE_MILLISECONDS).catch((cause: unknown) => {
    throw new NothingHappened("the document was replaced", { cause });
  });
  let sprung;
  try {
    await click();
  } finally {
    // A click that went through may have closed the page, or left it.
    sprung = await run(frame, "disarm").catch(() => "");
  }
  if (sprung)
    throw new (sprung === "before the press" ? NothingHappened : PageChanged)(`the element changed ${sprung}`);
}

export async function maskedScreenshot(finder: Finder): Promise<Buffer> {
  const documents = [...walk(await finder.view.capture(true))].map(([, document]) => document);
  try {
    for (const { frame, version, frameIds, children } of documents) {
      const unseen = [...frameIds.keys()].filter((row) => !children.has(row));
      await run(frame, "mask", version, unseen);
    }
    return await finder.frame.page().screenshot({ caret: "initial" });
  } finally {
    await Promise.all(documents.map(({ frame }) => run(frame, "unmask").catch(unlessInterrupted)));
  }
}
