// Find elements in Playwright by description.

export type { ActionOptions, ActionResult } from "./actions";
export { Client, type ClientOptions, defaultClient, type Listener, type Mode, setDefaultClient } from "./client";
export * from "./errors";
export { find, findAll, type FindOptions, type QueryOptions, type Where } from "./finder";
export { AdminService } from "./generated/selectord/v1/admin_pb";
export { type Match, Outcome, type ResolveResponse, Source } from "./generated/selectord/v1/resolution_pb";
export { type ReadResponse, SelectorService, Verdict } from "./generated/selectord/v1/selector_pb";
export type { SessionOptions } from "./session";
export { Web } from "./web";
