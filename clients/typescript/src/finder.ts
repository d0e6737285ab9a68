// Capture, resolve, confirm, and again until the time is up.

import { create } from "@bufbuild/protobuf";
import type { Frame, Locator, Page } from "playwright-core";
import { type Client, defaultClient } from "./client";
import { confirm, type Found } from "./confirm";
import { NotFound, PageChanged, Refusal, ReplayMiss } from "./errors";
import * as pb from "./generated/selectord/v1/resolution_pb";
import { type ReadResponse, SelectorService } from "./generated/selectord/v1/selector_pb";
import { Patience } from "./patience";
import { Absent, Interrupted, NothingHappened, runOn, unlessInterrupted } from "./script";
import { type Snapshot, View, walk } from "./snapshot";

/** Even with no time to wait, a page that moved under one try gets another. */
const TRIES_AFTER_TIMEOUT = 3;
/** While waiting, a model may be asked at once, then after 1, 2, 4… seconds, and on the last try. */
const FIRST_MODEL_PAUSE = 1000;

export type Where = Page | Frame | Locator;
export type Action = Lowercase<Exclude<keyof typeof pb.Action, "UNSPECIFIED">>;

export interface QueryOptions {
  /** Look only inside the element that this selector or description names. */
  within?: string;
  /** Values for `%name%`. */
  variables?: Record<string, string>;
  syntax?: "prose" | "css" | "xpath";
  /** When a selector that worked before matches nothing, accept the healed element. */
  heal?: boolean;
  /** In milliseconds. With 0, the page is asked once. */
  timeout?: number;
}

export interface FindOptions extends QueryOptions {
  /** What the element must be usable for. Default: it must be visible. */
  action?: Action;
  /** With the action "select": an option that must exist. */
  option?: string;
  client?: Client;
}

export interface Answer {
  description: string;
  response: pb.ResolveResponse;
  snapshot: Snapshot;
}

type Question = FindOptions & { all?: boolean; withChoices?: boolean };

/** Waits for the one element that the description names, or throws a Refusal that says why there is none. */
export async function find(where: Where, description: string, options: FindOptions = {}): Promise<Locator> {
  return (await Finder.at(where, options.client).find([description], options)).locator;
}

/** Waits for at least one element, and is empty if the page is proven to have none. */
export async function findAll(where: Where, description: string, options: FindOptions = {}): Promise<Locator[]> {
  return (await Finder.at(where, options.client).findAll([description], options)).map(({ locator }) => locator);
}

/** Searches one page, or the inside of one of its elements. */
export class Finder {
  readonly view: View;

  constructor(
    readonly frame: Frame,
    readonly client: Client,
    readonly scope?: Locator,
    /** The scope's selector does not lean on position, so if it matches nothing, the scope is gone. */
    private readonly lasting = false,
  ) {
    this.view = View.of(frame);
  }

  static at(where: Where, client = defaultClient()): Finder {
    if ("mainFrame" in where) return new Finder(where.mainFrame(), client);
    return "childFrames" in where ? new Finder(where, client) : new Finder(where.page().mainFrame(), client, where);
  }

  inside({ locator, match }: Found): Finder {
    return new Finder(
      this.frame,
      this.client,
      locator,
      !match.positional && ![...match.path, match].some((step) => step.guard),
    );
  }

  /** The first of the targets that is there. A later one is tried only if those before it are absent. */
  async find(targets: string[], options: FindOptions): Promise<Found> {
    return (await this.until(targets, options, matched))[0] as Found;
  }

  async findAll(targets: string[], options: FindOptions): Promise<Found[]> {
    try {
      return await this.until(targets, { ...options, all: true }, matched);
    } catch (error) {
      if (error instanceof NotFound && error.response.presence === pb.Presence.HIDDEN) return [];
      throw error;
    }
  }

  /** Resolves until `accept` throws no Refusal. */
  async until<Result>(
    targets: string[],
    question: Question,
    accept: (answer: Answer) => Result | Promise<Result>,
  ): Promise<Result> {
    const patience = new Patience(question.timeout ?? this.client.timeout);
    let spareTries = TRIES_AFTER_TIMEOUT;
    let nextModelTry = 0;
    for (let fresh = false; ; fresh = true) {
      const last = patience.left === 0;
      const withModel = last || patience.spent >= nextModelTry;
      let answer;
      try {
        // A refusal is final only on a page that was read anew: not every change can be noticed.
        answer = await this.#ask(await this.view.capture(fresh || last, targets[0]), targets, question, withModel);
        const result = await accept(answer);
        this.client.announce(answer.description, answer.response);
        return result;
      } catch (error) {
        if (error instanceof PageChanged || error instanceof Interrupted) {
          if (last && --spareTries < 0)
            throw new PageChanged(`"${targets[0]}" could not be confirmed: ${error.message}`);
        } else if (last || !(error instanceof Refusal || error instanceof ReplayMiss)) {
          if (answer) this.client.announce(answer.description, answer.response);
          throw error;
        } else if (withModel) {
          nextModelTry = Math.max(FIRST_MODEL_PAUSE, 2 * patience.spent);
        }
      }
      await patience.pause();
    }
  }

  async read(cursor: string): Promise<ReadResponse> {
    const patience = new Patience(this.client.timeout);
    do {
      const snapshot = await this.view.capture(false).catch(unlessInterrupted);
      if (snapshot)
        return this.view.send(this.client, snapshot, SelectorService.method.read, { url: snapshot.url, cursor });
    } while (await patience.pause());
    throw new PageChanged("the page could not be read: it keeps navigating");
  }

  async #ask(snapshot: Snapshot, targets: string[], question: Question, withModel: boolean): Promise<Answer> {
    const { client } = this;
    const { within, variables, option, heal, all, withChoices } = question;
    const request = {
      ...{ url: snapshot.url, within, variables, option, heal, all, withChoices, fixtures: client.fixtures },
      action: named(pb.Action, question.action),
      syntax: named(pb.Syntax, question.syntax),
      mode: client.mayAskModel && !withModel ? pb.Mode.OFFLINE : client.mode,
    };
    let withinNode;
    try {
      withinNode = this.scope && (await addressOf(this.scope, snapshot));
    } catch (error) {
      if (!(error instanceof NothingHappened)) throw error;
      const presence = this.lasting && error instanceof Absent ? pb.Presence.HIDDEN : pb.Presence.UNSPECIFIED;
      const gone = { outcome: pb.Outcome.NOT_FOUND, reason: `its scope is lost: ${error.message}`, presence };
      return { description: targets[0] ?? "", response: create(pb.ResolveResponseSchema, gone), snapshot };
    }
    const absent = [];
    for (const description of targets) {
      const response = await this.view.send(client, snapshot, SelectorService.method.resolve, {
        ...request,
        withinNode,
        description,
      });
      if (response.outcome !== pb.Outcome.NOT_FOUND) return { description, response, snapshot };
      absent.push({ description, response, snapshot });
    }
    return absent.find(({ response }) => response.presence !== pb.Presence.HIDDEN) ?? (absent[0] as Answer);
  }
}

export function matchesOf({ description, response }: Answer): pb.Match[] {
  if (response.outcome !== pb.Outcome.FOUND) throw Refusal.of(description, response);
  return response.matches;
}

function matched(answer: Answer): Promise<Found[]> {
  return confirm(answer.snapshot, answer.description, matchesOf(answer));
}

async function addressOf(scope: Locator, snapshot: Snapshot): Promise<{ frames: number[]; row: number }> {
  const { version, row } = await runOn(scope, "addressOf");
  for (const [frames, document] of walk(snapshot)) if (document.version === version && row >= 0) return { frames, row };
  throw new PageChanged("its scope is not in a visible document of the page");
}

function named(values: Record<string, string | number>, name = "unspecified"): number {
  const value = values[name.toUpperCase()];
  if (typeof value !== "number") throw new TypeError(`there is no action or syntax "${name}"`);
  return value;
}
