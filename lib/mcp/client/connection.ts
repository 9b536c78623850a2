import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport, SseError } from '@modelcontextprotocol/sdk/client/sse.js';
import { StreamableHTTPClientTransport, StreamableHTTPError } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { FetchLike, Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import {
  CallToolResultSchema,
  ErrorCode,
  McpError,
  PaginatedResultSchema,
  ToolListChangedNotificationSchema,
} from '@modelcontextprotocol/sdk/types.js';
import { AgentError } from '../../common/agent-error';
import type { JsonObject } from '../../common/json';
import { MASK } from '../../common/secrets';
import { waitAtMost } from '../../common/wait-at-most';
import { dispatcherFor } from '../../model/http/dispatcher';
import { IDENTITY } from '../identity';
import { causeOf, describeFailure, quote } from './describe-failure';
import { programTransport } from './program-transport';
import { resultText } from './result-text';
import type { HttpAddress, McpSettings } from './server-settings';

const MAX_PAGES = 200;
const STDERR_CHARS = 2_000;
const GOODBYE_MS = 500;
/** A program may have to be downloaded first, however quick its tools are. */
const LEAST_START_MS = 60_000;
/** What a server of the older transport answers to the newer one's first request. */
const OLDER_SERVER: unknown[] = [400, 404, 405];
/** A restarted server does not know our session. The protocol says 404, and many say 400. */
const UNKNOWN_SESSION: unknown[] = [400, 404];

export interface ConnectionEvents {
  onToolsChanged(): void;
  onLost(): void;
}

/** `undelivered` means that the server never took the call, so it may be sent again. */
export type CallOutcome = { text: string; isError: boolean } | { undelivered: string };

const hasCode = (error: unknown, code: ErrorCode): boolean => error instanceof McpError && error.code === code;

/** One session with a server. Once it is lost or closed, another is needed. */
export class Connection {
  private client = new Client(IDENTITY);
  private transport: Transport | undefined;
  private readonly closed = new AbortController();
  private closing: Promise<void> | undefined;
  private stderr = '';
  private isChecking = false;

  constructor(
    private readonly settings: McpSettings,
    private readonly events?: ConnectionEvents,
  ) {}

  get isClosed(): boolean {
    return this.closed.signal.aborted;
  }

  async open(): Promise<void> {
    const { address } = this.settings;
    if (address.transport === 'http') await this.openHttp(address);
    else {
      const transport = programTransport(address);
      transport.stderr?.on('data', (bytes) => (this.stderr = (this.stderr + String(bytes)).slice(-STDERR_CHARS)));
      await this.connect(transport, Math.max(this.settings.timeoutMs, LEAST_START_MS));
    }
    this.client.onclose = () => this.lose();
    if (address.transport === 'http') this.client.onerror = (error) => void this.checkAfter(error);
  }

  /** Unchecked, so that one malformed tool does not cost the others. */
  async listTools(): Promise<unknown[]> {
    if (!this.client.getServerCapabilities()?.tools) return [];
    const pages: unknown[] = [];
    let cursor: string | undefined;
    do {
      if (pages.length === MAX_PAGES) throw new Error(`Its list of tools has more than ${MAX_PAGES} pages`);
      const request = { method: 'tools/list', params: { cursor } };
      const page = await this.client.request(request, PaginatedResultSchema, { timeout: this.settings.timeoutMs });
      pages.push(page.tools ?? []);
      cursor = page.nextCursor;
    } while (cursor);
    return pages.flat();
  }

  async call(name: string, input: JsonObject, signal: AbortSignal): Promise<CallOutcome> {
    const { address, timeoutMs } = this.settings;
    // The SDK keeps listening to a signal, and would cancel calls that ended long ago.
    const call = new AbortController();
    const abort = (): void => call.abort('The turn was stopped.');
    signal.throwIfAborted();
    signal.addEventListener('abort', abort);
    try {
      const request = { method: 'tools/call', params: { name, arguments: input } };
      const options = { signal: call.signal, timeout: timeoutMs };
      const result = await this.client.request(request, CallToolResultSchema, options);
      const text = resultText(result);
      const token = address.transport === 'http' && address.token.length >= MASK.length && address.token;
      return { text: token ? text.replaceAll(token, MASK) : text, isError: result.isError === true };
    } catch (error) {
      signal.throwIfAborted();
      if (!this.wasNotTaken(error)) throw this.callFailure(error);
      this.lose();
      return { undelivered: this.describe(error) };
    } finally {
      signal.removeEventListener('abort', abort);
    }
  }

  /** Why the server could not be used, as sentences about "it". */
  describe(error: unknown): string {
    const { address } = this.settings;
    if (hasCode(error, ErrorCode.RequestTimeout)) return 'It did not answer in time.';
    if (!hasCode(error, ErrorCode.ConnectionClosed)) return describeFailure(error, address);
    if (address.transport === 'http') return 'The connection to it was lost.';
    const lines = this.stderr.trim().split('\n');
    const lastWords = quote(lines.findLast((line) => /error/i.test(line)) ?? lines.at(-1) ?? '', address);
    return lastWords ? `Its program ended, after saying: ${lastWords}.` : 'Its program ended.';
  }

  /** Resolves when its program, if any, has ended. */
  close(): Promise<void> {
    this.closed.abort();
    return (this.closing ??= this.end());
  }

  private async openHttp({ url, token }: HttpAddress): Promise<void> {
    const [{ fetch }, dispatcher] = await Promise.all([import('undici'), dispatcherFor(url)]);
    // Both transports follow a redirect only within the origin, so the token stays there.
    const options = {
      requestInit: { headers: token ? { authorization: `Bearer ${token}` } : undefined },
      fetch: ((target, init) => fetch(target, { ...(init as object), dispatcher }) as Promise<unknown>) as FetchLike,
    };
    const { timeoutMs } = this.settings;
    try {
      await this.connect(new StreamableHTTPClientTransport(new URL(url), options), timeoutMs);
    } catch (error) {
      if (!(error instanceof StreamableHTTPError && OLDER_SERVER.includes(error.code))) throw error;
      this.client = new Client(IDENTITY);
      await this.connect(new SSEClientTransport(new URL(url), options), timeoutMs).catch((second: unknown) => {
        throw second instanceof SseError && second.code !== 401 && second.code !== 403 ? error : second;
      });
    }
  }

  /** The SDK's time-out covers the first request, but not the opening of an event stream. */
  private async connect(transport: Transport, timeout: number): Promise<void> {
    const { client, closed } = this;
    closed.signal.throwIfAborted();
    this.transport = transport;
    client.setNotificationHandler(ToolListChangedNotificationSchema, () => this.events?.onToolsChanged());
    const connected = client.connect(transport, { timeout }).then(() => true);
    await waitAtMost(timeout, connected, closed.signal);
    if (!(await Promise.race([connected, false]))) throw new McpError(ErrorCode.RequestTimeout, 'No answer');
  }

  /** The HTTP transports report a broken stream, but leave the calls on it waiting for their time-out. */
  private async checkAfter(error: Error): Promise<void> {
    if (error instanceof SseError) return this.lose();
    if (this.isChecking || this.isClosed) return;
    this.isChecking = true;
    await this.client.ping().catch((failure: unknown) => {
      const isThere = failure instanceof McpError || failure instanceof StreamableHTTPError;
      if (!isThere || this.wasNotTaken(failure)) this.lose();
    });
    this.isChecking = false;
  }

  private wasNotTaken(error: unknown): boolean {
    if (error instanceof StreamableHTTPError)
      return !!this.transport?.sessionId && UNKNOWN_SESSION.includes(error.code);
    return causeOf(error).code === 'ECONNREFUSED';
  }

  private callFailure(error: unknown): Error {
    if (hasCode(error, ErrorCode.RequestTimeout)) {
      const seconds = this.settings.timeoutMs / 1000;
      return new AgentError('timeout', `The tool timed out: it did not answer within ${seconds} s.`);
    }
    const isAnswer = error instanceof McpError && !hasCode(error, ErrorCode.ConnectionClosed);
    if (isAnswer) return new Error(quote(error.message, this.settings.address));
    return new Error(
      `The MCP server failed during the call. ${this.describe(error)} Whether the call took effect is unknown.`,
    );
  }

  private lose(): void {
    if (this.isClosed) return;
    void this.close();
    this.events?.onLost();
  }

  private async end(): Promise<void> {
    const { transport } = this;
    if (transport instanceof StreamableHTTPClientTransport) await waitAtMost(GOODBYE_MS, transport.terminateSession());
    await transport?.close();
  }
}
