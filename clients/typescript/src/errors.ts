// One error for each way in which a search or an action can end without success.

import { type Match, Outcome, type ResolveResponse } from "./generated/selectord/v1/resolution_pb";

export class SelectordError extends Error {
  override name = this.constructor.name;
}

/** The daemon could not be found, started or reached. */
export class DaemonUnavailable extends SelectordError {}

/** The daemon refused a call. `kind` is the name of an ErrorKind. */
export class DaemonError extends SelectordError {
  constructor(
    readonly kind: string,
    message: string,
  ) {
    super(message);
  }

  static of(kind: string, message: string): DaemonError {
    if (kind === "ERROR_KIND_REPLAY_MISS") return new ReplayMiss(kind, message);
    return kind === "ERROR_KIND_KEY_CONFLICT" ? new KeyConflict(kind, message) : new DaemonError(kind, message);
  }
}

/** The fixtures hold no answer for this description on this page. */
export class ReplayMiss extends DaemonError {}

/** The idempotency key belongs to another action. */
export class KeyConflict extends DaemonError {}

/** The element that was resolved is no longer the one in the page. */
export class PageChanged extends SelectordError {}

/** An outcome other than FOUND. `options` are the best elements, and `response` is the whole answer. */
export class Refusal extends SelectordError {
  protected static summary = "";
  readonly options: Match[];

  constructor(
    readonly description: string,
    readonly response: ResolveResponse,
  ) {
    super(
      [
        `${JSON.stringify(description)} ${new.target.summary}: ${response.reason}`,
        ...response.candidates.map((option, index) => `  ${index + 1}. ${inWords(option)}`),
        ...(response.opener ? [`  it is shown by ${inWords(response.opener)}`] : []),
        ...response.unseen.map((part) => `  not seen: ${part}`),
      ].join("\n"),
    );
    this.options = response.candidates;
  }

  static of(description: string, response: ResolveResponse): Refusal {
    const kinds: Partial<Record<Outcome, typeof Refusal>> = {
      [Outcome.NOT_FOUND]: NotFound,
      [Outcome.AMBIGUOUS]: Ambiguous,
      [Outcome.NOT_ACTIONABLE]: NotActionable,
    };
    return new (kinds[response.outcome] ?? Unsure)(description, response);
  }
}

export class NotFound extends Refusal {
  protected static override summary = "was not found";
}

export class Ambiguous extends Refusal {
  protected static override summary = "is ambiguous";
}

export class NotActionable extends Refusal {
  protected static override summary = "cannot be used";
}

export class Unsure extends Refusal {
  protected static override summary = "has only guesses";
}

/** `waitFor` found the element, but not as it was to be. */
export class WrongState extends Refusal {
  protected static override summary = "is there";
}

/** An action that did not end as done. */
export abstract class ActionError extends SelectordError {
  abstract readonly status: "failed" | "uncertain";
}

/** Nothing happened, and one more try did not help. It carries what a person needs to take over. */
export class Handoff extends ActionError {
  readonly status = "failed";
  readonly options: Match[];

  constructor(
    action: string,
    cause: unknown,
    readonly url: string,
    /** A PNG with the fields masked, unless the page could not give one. */
    readonly screenshot: Buffer | undefined,
  ) {
    const reason = cause instanceof SelectordError ? cause.message : String(cause).replace(/\n.*/s, "");
    // A query or a fragment can hold a token, and messages end up in logs.
    super(`${action} failed at ${url.replace(/[?#].*/s, "")}, and nothing happened: ${reason}`, { cause });
    this.options = cause instanceof Refusal ? cause.options : [];
  }
}

/** It may have happened, so it is not tried again. */
export class Uncertain extends ActionError {
  readonly status = "uncertain";
  /** An earlier call with this key ended so, and this one did nothing. */
  readonly recorded: boolean;

  constructor(
    action: string,
    readonly detail: string,
    options: ErrorOptions & { recorded?: boolean } = {},
  ) {
    super(`${action} may have happened: ${detail}; check its effect before you act again`, options);
    this.recorded = options.recorded ?? false;
  }
}

/** The action was carried out, but its expected effect did not show in time. */
export class ExpectationFailed extends Uncertain {}

/** The login ran, and the target still does not show a signed-in page. */
export class LoginFailed extends SelectordError {}

function inWords({ role, tag, name, context, selector, suggestion }: Match): string {
  const place = context && ` in ${JSON.stringify(context)}`;
  return `${role || tag} ${JSON.stringify(name)}${place} (${selector})${suggestion && `; say ${JSON.stringify(suggestion)}`}`;
}
