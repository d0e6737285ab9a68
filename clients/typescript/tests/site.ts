// The fixtures of these tests: a site on loopback, and a client with a cache of its own that keeps its requests.

import { randomUUID } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { create, toBinary } from "@bufbuild/protobuf";
import type { Source } from "selectord";
import { test as base } from "selectord/test";

export { expect } from "selectord/test";

const TYPES: Record<string, string> = { ".js": "text/javascript", ".css": "text/css" };

export class Site {
  readonly routes = new Map<string, RequestListener>();
  readonly folders = [join(__dirname, "../../testing/pages")];
  readonly server = createServer((request, response) => {
    const path = (request.url ?? "").replace(/\?.*/, "");
    const route = this.routes.get(path);
    response.setHeader("Content-Type", TYPES[extname(path)] ?? "text/html; charset=utf-8");
    if (route) return route(request, response);
    const file = this.folders.map((folder) => join(folder, path)).find((file) => extname(file) && existsSync(file));
    response.writeHead(file ? 200 : 404).end(file && readFileSync(file));
  });

  url(path: string): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}${path}`;
  }

  page(html: string, path = "/"): string {
    this.routes.set(path, (_, response) => response.end(`<!doctype html>${html}`));
    return this.url(path);
  }
}

interface Spy {
  /** How each request gave its page. */
  forms: (string | undefined)[];
  /** The bytes of all requests. */
  sent: string;
  sources: Source[];
  /** Runs between the daemon's next answer and the client's use of it. */
  beforeNextAnswer?: () => Promise<unknown>;
}

export const test = base.extend<{ site: Site; spy: Spy }>({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  site: async ({}, use) => {
    const site = new Site();
    await new Promise<void>((listening) => site.server.listen(0, "127.0.0.1", listening));
    await use(site);
    site.server.close().closeAllConnections();
  },

  spy: [
    async ({ selectordClient: client }, use) => {
      const spy: Spy = { forms: [], sent: "", sources: [] };
      const { call } = client;
      Object.assign(client, { namespace: randomUUID(), timeout: 3000 });
      client.call = async (method, request) => {
        spy.forms.push(request.page?.source.case);
        spy.sent += Buffer.from(toBinary(method.input, create(method.input, request))).toString();
        const reply = await call.call(client, method, request);
        const interfere = spy.beforeNextAnswer;
        spy.beforeNextAnswer = undefined;
        await interfere?.();
        return reply;
      };
      const note = (_: string, { source }: { source: Source }) => spy.sources.push(source);
      client.listeners.add(note);
      await use(spy);
      client.listeners.delete(note);
      client.call = call;
    },
    { auto: true },
  ],
});
