// Runs the capture script's operations in a frame, loading the script where a document lacks it.

import type { Frame, Locator } from "playwright-core";
import type { Operations } from "./generated/protocol";
import { script } from "./generated/script";

const NAVIGATION_ERROR = /context was destroyed|detached|Cannot find context|the document was replaced/;

/** The document went away during a call, as it does in a navigation. */
export class Interrupted extends Error {}

/** The action was turned down before any input was sent. */
export class NothingHappened extends Error {}

/** The element is no longer in the page. */
export class Absent extends NothingHappened {}

/** Playwright passes arguments only to a function, and sends what its `toString` gives. */
function pageFunction<Result>(source: string): () => Result {
  const neverCalled = (): never => {
    throw new Error("this function runs only in a page");
  };
  return Object.assign(neverCalled, { toString: () => source });
}

export async function run<Name extends keyof Operations>(
  frame: Frame,
  ...request: [Name, ...Parameters<Operations[Name]>]
): Promise<ReturnType<Operations[Name]>> {
  type Wrapped = [ReturnType<Operations[Name]>];
  // As an expression, the request spares Playwright its slow copying of arguments.
  const evaluate = <Result>(source: string) =>
    inDocument(frame, frame.evaluate<Result>(`(${source})(${JSON.stringify(request)})`));
  return ((await evaluate<Wrapped | null>(script.call)) ?? (await evaluate<Wrapped>(script.install)))[0];
}

export async function runOn<Name extends "addressOf" | "isUnderLabel" | "submitFault" | "submit">(
  element: Locator,
  operation: Name,
): Promise<ReturnType<Operations[Name]>> {
  type Wrapped = [ReturnType<Operations[Name]>] | number;
  const evaluate = <Result>(source: string) => {
    const onOne = pageFunction<Result>(`(all, name) => all.length === 1 ? (${source})([name, all[0]]) : all.length`);
    return inDocument(element.page().mainFrame(), element.evaluateAll(onOne, operation));
  };
  const result = (await evaluate<Wrapped | null>(script.call)) ?? (await evaluate<Wrapped>(script.install));
  if (typeof result === "number")
    throw new (result ? NothingHappened : Absent)(`its locator matches ${result} elements`);
  return result[0];
}

export async function childFrame(frame: Frame, version: string, row: number): Promise<Frame> {
  const request = JSON.stringify(["elementAt", version, row]);
  const handle = await inDocument(frame, frame.evaluateHandle<Element>(`(${script.call})(${request})?.[0]`));
  const owner = handle.asElement();
  const child = owner && (await inDocument(frame, owner.contentFrame()));
  await handle.dispose();
  // A lazy frame has no URL until it loads, and evaluating in it would wait for that.
  if (!child?.url()) throw new Interrupted("the frame has no document");
  return child;
}

async function inDocument<Result>(frame: Frame, call: Promise<Result>): Promise<Result> {
  try {
    return await call;
  } catch (cause) {
    const passing = frame.parentFrame() !== null || NAVIGATION_ERROR.test(String(cause));
    throw passing && !frame.page().isClosed() ? new Interrupted(String(cause), { cause }) : cause;
  }
}

/** For `catch`: an interruption gives nothing, and any other error goes on. */
export function unlessInterrupted(error: unknown): undefined {
  if (!(error instanceof Interrupted)) throw error;
  return undefined;
}
