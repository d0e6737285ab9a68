// Restores a saved login, or runs the login and saves it. The daemon judges whether a page is signed in.

import { LoginFailed, ReplayMiss } from "./errors";
import type { Finder } from "./finder";
import { SelectorService } from "./generated/selectord/v1/selector_pb";
import { Patience, within } from "./patience";
import { unlessInterrupted } from "./script";
import { ofSites, SavedLogin, writeStorage } from "./storage";

/** A script can still redirect after the page has loaded, so a verdict must hold for this long. */
const STEADY_MILLISECONDS = 500;

export interface SessionOptions {
  /** Where the login starts. Default: wherever the target redirects to. */
  loginUrl?: string;
  /** An element that only a signed-in user sees. */
  expected?: string;
  /** Log in, whatever is saved. */
  fresh?: boolean;
  /** Default: `.selectord/sessions`. */
  directory?: string;
  /** Default: 15,000 ms. */
  checkTimeout?: number;
  /** How long a person may take to sign in. Default: 300,000 ms. */
  personTimeout?: number;
}

type Verdict = "signed in" | "signed out" | "loading";

export async function signIn(
  finder: Finder,
  name: string,
  targetUrl: string,
  login: (() => Promise<unknown>) | undefined,
  options: SessionOptions,
): Promise<"restored" | "logged in"> {
  const {
    loginUrl = "",
    expected = "",
    directory = ".selectord/sessions",
    checkTimeout = 15_000,
    personTimeout = 300_000,
  } = options;
  const page = finder.frame.page();
  const file = new SavedLogin(directory, name);
  const judge = new Judge(finder, targetUrl, loginUrl);
  const open = (url: string) => finder.frame.goto(url, within(checkTimeout));

  const saved = options.fresh ? undefined : await file.load();
  if (saved) {
    await writeStorage(page, saved, true);
    const patience = new Patience(checkTimeout);
    if (await judge.visit(targetUrl, expected, patience)) return "restored";
    if (loginUrl && patience.left > 0 && (await judge.visit(loginUrl, expected, patience))) {
      await open(targetUrl);
      return "restored";
    }
    await writeStorage(page, saved, false);
  }

  // Whoever is signed in to this site now is not the one to be saved under this name.
  const hosts = [targetUrl, loginUrl].filter(Boolean).map((url) => new URL(url).hostname);
  const others = await page.context().storageState();
  await writeStorage(page, ofSites(others, hosts), false);
  await open(loginUrl || targetUrl);
  if (login) {
    await login();
    // Leaving the page now could cut off the request that signs in.
    await judge.watch(targetUrl, "", new Patience(checkTimeout), false);
  } else if (!(await judge.watch(targetUrl, expected, new Patience(personTimeout), false))) {
    throw new LoginFailed(`nobody signed in for session "${name}": ${judge.reason}`);
  }
  if (!(await judge.visit(targetUrl, expected, new Patience(checkTimeout)))) {
    throw new LoginFailed(`the login for session "${name}" did not work: ${judge.reason}`);
  }
  await file.save(ofSites(await page.context().storageState(), hosts, others));
  return "logged in";
}

class Judge {
  reason = "";

  constructor(
    private readonly finder: Finder,
    private readonly targetUrl: string,
    private readonly loginUrl: string,
  ) {}

  async visit(url: string, expected: string, patience: Patience): Promise<boolean> {
    try {
      await this.finder.frame.goto(url, within(patience.left));
    } catch {
      this.reason = "the page did not load in time";
      return false;
    }
    return this.watch(url, expected, patience, true);
  }

  /** Waits for a steady yes. With `giveUpEarly`, a steady login page is a no. */
  async watch(requestedUrl: string, expected: string, patience: Patience, giveUpEarly: boolean): Promise<boolean> {
    let state = "";
    let since = 0;
    do {
      const seen = await this.#look(requestedUrl, expected).catch((error: unknown) =>
        error instanceof ReplayMiss ? undefined : unlessInterrupted(error),
      );
      if (String(seen) !== state) [state, since] = [String(seen), patience.spent];
      if (patience.spent - since < STEADY_MILLISECONDS && patience.left > 0) continue;
      if (seen?.[1] === "signed in") return true;
      if (seen?.[1] === "signed out" && giveUpEarly) return false;
    } while (await patience.pause());
    return false;
  }

  async #look(requestedUrl: string, element: string): Promise<[url: string, Verdict]> {
    const { client, view } = this.finder;
    const snapshot = await view.capture(true);
    const { targetUrl, loginUrl } = this;
    const request = {
      targetUrl,
      loginUrl,
      requestedUrl,
      landedUrl: snapshot.url,
      mode: client.mode,
      fixtures: client.fixtures,
    };
    for (const expected of new Set(["", element])) {
      const { signedIn, reason } = await view.send(client, snapshot, SelectorService.method.judgeLogin, {
        ...request,
        expected,
      });
      this.reason = reason;
      if (!signedIn) return [snapshot.url, expected ? "loading" : "signed out"];
    }
    return [snapshot.url, "signed in"];
  }
}
