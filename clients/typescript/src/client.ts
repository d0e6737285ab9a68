// The connection to a daemon, and the settings that go with each request.

import { readFileSync } from "node:fs";
import {
  create,
  type DescMessage,
  type DescMethod,
  fromBinary,
  type MessageInitShape,
  type MessageShape,
  toBinary,
} from "@bufbuild/protobuf";
import * as grpc from "@grpc/grpc-js";
import { attach } from "./daemon";
import { DaemonError, DaemonUnavailable, SelectordError } from "./errors";
import { Mode as WireMode, type ResolveResponse } from "./generated/selectord/v1/resolution_pb";

export type Mode = "live" | "offline" | "replay";
export type Listener = (description: string, response: ResolveResponse) => void;
export type Method<Request extends DescMessage, Reply extends DescMessage> = Pick<DescMethod, "name" | "parent"> & {
  input: Request;
  output: Reply;
};

export interface ClientOptions {
  /** An existing daemon; TLS with `https://`. Default: $SELECTORD_ADDRESS, or else a local one, started on first use. */
  address?: string;
  /** Default: $SELECTORD_TOKEN. */
  token?: string;
  dataDir?: string;
  config?: string;
  models?: string[];
  /** Seconds without a request, after which a daemon that this client starts exits. */
  idleExit?: number;
  namespace?: string;
  mode?: Mode;
  /** The file to replay. */
  fixtures?: string;
  /** Milliseconds that a search or an action may wait. Default: 10,000. */
  timeout?: number;
  /** Milliseconds that one call to the daemon may take. Default: 120,000. */
  callTimeout?: number;
}

const MODES = { live: WireMode.LIVE, offline: WireMode.OFFLINE, replay: WireMode.REPLAY };
const LOOPBACK = ["127.0.0.1", "[::1]", "localhost"];

export class Client {
  namespace: string;
  timeout: number;
  readonly mode: WireMode;
  readonly fixtures: string;
  /** Each is called with the description and the last response of every search. */
  readonly listeners = new Set<Listener>();
  readonly #options: ClientOptions;
  readonly #address: string | undefined;
  readonly #token: string | undefined;
  #chain: { models: string[]; withoutRanker?: boolean } | undefined;
  #connection: Promise<grpc.Client> | undefined;

  constructor(options: ClientOptions = {}) {
    if (options.mode && !(options.mode in MODES)) throw new SelectordError(`there is no mode "${options.mode}"`);
    this.#options = options;
    this.#address = options.address || process.env.SELECTORD_ADDRESS;
    this.#token = options.token || process.env.SELECTORD_TOKEN;
    this.#chain = options.models?.length ? { models: options.models } : undefined;
    this.namespace = options.namespace ?? "";
    this.timeout = options.timeout ?? 10_000;
    this.mode = options.mode ? MODES[options.mode] : WireMode.UNSPECIFIED;
    this.fixtures = options.fixtures ? readFileSync(options.fixtures, "utf8") : "";
  }

  get mayAskModel(): boolean {
    return (this.mode === WireMode.UNSPECIFIED || this.mode === WireMode.LIVE) && this.#chain?.models.length !== 0;
  }

  /** Calls any RPC. A local daemon that has gone is started again, once. */
  async call<Request extends DescMessage, Reply extends DescMessage>(
    method: Method<Request, Reply>,
    request: MessageInitShape<Request>,
  ): Promise<MessageShape<Reply>> {
    for (let again = !this.#address; ; again = false) {
      const connection = (this.#connection ??= this.#connect());
      try {
        const channel = await connection;
        const message = create(
          method.input,
          "chain" in method.input.field ? { ...request, chain: this.#chain } : request,
        );
        const path = `/${method.parent.typeName}/${method.name}`;
        return fromBinary(method.output, await this.#send(channel, path, toBinary(method.input, message)));
      } catch (error) {
        if (!(error instanceof DaemonUnavailable)) throw error;
        if (this.#connection === connection) this.close();
        if (!again) throw error;
      }
    }
  }

  announce(description: string, response: ResolveResponse): void {
    for (const warning of response.warnings) process.emitWarning(warning, "selectord");
    for (const listener of this.listeners) listener(description, response);
  }

  /** Drops the connection. The daemon exits by itself when idle. */
  close(): void {
    // A connection that failed was reported to the call that opened it.
    this.#connection?.then((channel) => channel.close()).catch(() => undefined);
    this.#connection = undefined;
  }

  async #connect(): Promise<grpc.Client> {
    let address = this.#address;
    if (!address) {
      const { dataDir, config, idleExit, models = [] } = this.#options;
      const flags = [
        ["data-dir", dataDir],
        ["config", config],
        ["idle-exit", idleExit],
        ...models.map((model) => ["model", model]),
      ];
      const daemon = await attach(
        flags.filter(([, value]) => value !== undefined).map((flag) => `--${flag.join("=")}`),
      );
      address = daemon.address;
      this.#chain = { models: daemon.models, withoutRanker: daemon.withoutRanker };
    }
    const url = new URL(address.includes("://") ? address : `grpc://${address}`);
    const local = LOOPBACK.includes(url.hostname);
    if (this.#token && !local && url.protocol === "grpc:") {
      throw new SelectordError(
        `the token would travel in clear: write https://${address}, or http://${address} to allow it`,
      );
    }
    const secure = url.protocol === "https:";
    return new grpc.Client(
      `${url.hostname}:${url.port || (secure ? 443 : 80)}`,
      grpc.credentials[secure ? "createSsl" : "createInsecure"](),
      {
        "grpc.max_receive_message_length": -1,
        "grpc.enable_http_proxy": Number(!local),
        // A shared connection would keep its backoff from the daemon that died.
        "grpc.use_local_subchannel_pool": 1,
        "grpc.enable_retries": 0,
        "grpc.enable_channelz": 0,
      },
    );
  }

  #send(channel: grpc.Client, path: string, request: Uint8Array): Promise<Uint8Array> {
    const metadata = new grpc.Metadata();
    if (this.#token) metadata.set("authorization", `Bearer ${this.#token}`);
    const deadline = Date.now() + (this.#options.callTimeout ?? 120_000);
    const same = (bytes: Buffer) => bytes;
    const bytes = Buffer.from(request.buffer, request.byteOffset, request.byteLength);
    return new Promise((resolve, reject) => {
      channel.makeUnaryRequest(path, same, same, bytes, metadata, { deadline }, (error, reply) =>
        error ? reject(translate(error)) : resolve(reply ?? new Uint8Array()),
      );
    });
  }
}

function translate({ code, details, metadata }: grpc.ServiceError): SelectordError {
  const [kind] = metadata.get("selectord-error");
  if (!kind && [grpc.status.UNAVAILABLE, grpc.status.CANCELLED, grpc.status.INTERNAL].includes(code)) {
    return new DaemonUnavailable(`the daemon does not answer: ${details}`);
  }
  return DaemonError.of(kind?.toString() ?? `ERROR_KIND_${grpc.status[code]}`, details);
}

let current: Client | undefined;

/** The client of every call that names none. */
export function defaultClient(): Client {
  return (current ??= new Client());
}

export function setDefaultClient(client: Client | undefined): void {
  current = client;
}
