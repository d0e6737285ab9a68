// The cookies and local storage of one login: in the browser, and in a file that only its owner
// can read and that git ignores.

import { appendFile, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type { BrowserContext, Page } from "playwright-core";
import { readIfThere, replaceFile } from "./files";

export type Storage = Pick<Awaited<ReturnType<BrowserContext["storageState"]>>, "cookies" | "origins">;

export class SavedLogin {
  readonly #file: string;

  constructor(
    private readonly directory: string,
    name: string,
  ) {
    if (!/^\w[\w.@-]*$/.test(name))
      throw new TypeError(`a session's name is made of letters, digits and . _ @ -, which "${name}" is not`);
    this.#file = `${name}.json`;
  }

  async load(): Promise<Storage | undefined> {
    const path = join(this.directory, this.#file);
    const text = await readIfThere(path);
    if (!text) return undefined;
    try {
      const { cookies, origins } = JSON.parse(text) as Storage;
      return { cookies: [...cookies], origins: [...origins] };
    } catch {
      process.emitWarning(`${path} is damaged, so the login runs again`, "selectord");
      return undefined;
    }
  }

  async save(storage: Storage): Promise<void> {
    await mkdir(this.directory, { recursive: true, mode: 0o700 });
    // The directory may be one of the user's own, so only these files are ignored.
    const ignore = join(this.directory, ".gitignore");
    const ignored = await readIfThere(ignore);
    if (!ignored.split("\n").includes(`/${this.#file}`))
      await appendFile(ignore, `${ignored ? "" : "/.gitignore"}\n/${this.#file}\n`);
    await replaceFile(join(this.directory, this.#file), JSON.stringify(storage), 0o600);
  }
}

/** Adds or removes. Not with `setStorageState`, which would clear every other site's data in the context. */
export async function writeStorage(page: Page, { cookies, origins }: Storage, keep: boolean): Promise<void> {
  await page.context().addCookies(keep ? cookies : cookies.map((cookie) => ({ ...cookie, expires: 1 })));
  for (const { origin, localStorage: items } of origins) {
    const blank = `${origin}/.selectord-blank`;
    await page.route(blank, (route) => route.fulfill({ contentType: "text/html", body: "" }));
    try {
      await page.goto(blank);
      await page.evaluate(
        ({ items, keep }) =>
          items.forEach(({ name, value }) =>
            keep ? localStorage.setItem(name, value) : localStorage.removeItem(name),
          ),
        { items, keep },
      );
    } finally {
      await page.unroute(blank);
    }
  }
}

/** What these hosts can read, and what is not in `old`: a login may pass through other sites. */
export function ofSites(storage: Storage, hosts: string[], old = storage): Storage {
  const isNew = <Item>(item: Item, items: Item[]) => !items.some((other) => isDeepStrictEqual(item, other));
  const readable = (domain: string) => hosts.some((host) => `.${host}`.endsWith(domain.replace(/^\.?/, ".")));
  return {
    cookies: storage.cookies.filter((cookie) => readable(cookie.domain) || isNew(cookie, old.cookies)),
    origins: storage.origins.filter(
      (origin) => hosts.includes(new URL(origin.origin).hostname) || isNew(origin, old.origins),
    ),
  };
}
