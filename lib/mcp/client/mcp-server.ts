import { messageOf } from '../../common/agent-error';
import type { JsonObject } from '../../common/json';
import { waitAtMost } from '../../common/wait-at-most';
import type { Connection } from './connection';
import type { ToolList } from './read-tools';
import type { McpSettings } from './server-settings';

/** How long turns wait for a server that is not known to be down. */
const PATIENCE_MS = 10_000;
const FIRST_RETRY_MS = 1_000;
const LONGEST_RETRY_MS = 30_000;
/** Not every server can say that its list has changed, or shows that it has gone. */
const LIST_AGE_MS = 60_000;

const NO_TOOLS: ToolList = { tools: [], problems: [] };

/** A server as agents use it: connected when first needed, and again by itself after any failure. */
export class McpServer {
  list = NO_TOOLS;
  /** Why it offers no tools now, as sentences about "it". */
  problem: string | undefined = 'It has not answered yet.';
  private connection: Connection | undefined;
  private update: { done: Promise<void>; startedAt: number } | undefined;
  private listed = { json: '', at: -Infinity };
  private changes = 0;
  private failures = 0;
  private retry: NodeJS.Timeout | undefined;
  private readonly closing = new Set<Promise<unknown>>();
  private isClosed = false;

  /** `onState` hears when it goes down, with the cause, and when it is back. */
  constructor(
    readonly settings: McpSettings,
    private readonly onState: (problem: string | undefined) => void,
  ) {}

  /** Brings `list` up to date. Nobody waits for a server that is down, or long for a slow one. */
  async ready(signal?: AbortSignal): Promise<void> {
    if (this.failures > 0) return;
    if (!this.connection || performance.now() - this.listed.at > LIST_AGE_MS) this.startUpdate();
    if (!this.update) return;
    const { done, startedAt } = this.update;
    const left = startedAt + PATIENCE_MS - performance.now();
    if (left > 0) await waitAtMost(left, done, signal);
  }

  /** The result as text. An error result throws, as any failure does. */
  async call(name: string, input: JsonObject, signal: AbortSignal): Promise<string> {
    let outcome = await this.send(name, input, signal);
    if ('undelivered' in outcome) outcome = await this.send(name, input, signal);
    if ('undelivered' in outcome)
      throw new Error(`The MCP server is down. ${outcome.undelivered} The call did not run.`);
    if (outcome.isError) throw new Error(outcome.text);
    return outcome.text;
  }

  /** Resolves when no program of it is running. */
  async close(): Promise<void> {
    this.isClosed = true;
    clearTimeout(this.retry);
    this.disconnect('It was stopped by a deploy.');
    await Promise.all([this.update?.done, ...this.closing]);
  }

  private async send(name: string, input: JsonObject, signal: AbortSignal): ReturnType<Connection['call']> {
    await this.ready(signal);
    if (this.problem || !this.connection) return { undelivered: this.problem ?? '' };
    return this.connection.call(name, input, signal);
  }

  private startUpdate(): void {
    if (this.update || this.isClosed) return;
    const done = this.runUpdate().finally(() => (this.update = undefined));
    this.update = { done, startedAt: performance.now() };
  }

  private async runUpdate(): Promise<void> {
    const wasConnected = this.connection !== undefined;
    let problem = await this.tryToList();
    // The server may have restarted since, and only forgotten the session.
    if (problem && wasConnected) problem = await this.tryToList();
    if (this.isClosed) return;
    if (Boolean(problem) !== this.failures > 0) this.onState(problem);
    this.problem = problem;
    this.failures = problem ? this.failures + 1 : 0;
    if (!problem) return;
    const wait = Math.min(FIRST_RETRY_MS * 2 ** (this.failures - 1), LONGEST_RETRY_MS);
    this.retry = setTimeout(() => this.startUpdate(), wait).unref();
  }

  /** Returns the problem, if any. */
  private async tryToList(): Promise<string | undefined> {
    let { connection } = this;
    try {
      const [sdk, { readTools }] = await Promise.all([import('./connection.js'), import('./read-tools.js')]);
      if (this.isClosed) return undefined;
      if (!connection) {
        connection = this.connection = new sdk.Connection(this.settings, {
          onToolsChanged: () => this.onToolsChanged(),
          onLost: () => this.disconnect(this.failures > 0 ? this.problem : 'The connection to it was lost.'),
        });
        await connection.open();
      }
      const changes = this.changes;
      const tools = await connection.listTools();
      if (connection.isClosed) return 'The connection to it was lost.';
      const json = JSON.stringify(tools);
      if (json !== this.listed.json) this.list = readTools(tools, this.settings.toolNames);
      this.listed = { json, at: changes === this.changes ? performance.now() : -Infinity };
      return undefined;
    } catch (error) {
      const problem = connection?.describe(error) ?? messageOf(error);
      this.disconnect(problem);
      return problem;
    }
  }

  private onToolsChanged(): void {
    this.changes += 1;
    this.listed.at = -Infinity;
  }

  private disconnect(problem: string | undefined): void {
    const closed: Promise<unknown> | undefined = this.connection
      ?.close()
      .catch(() => {})
      .then(() => closed && this.closing.delete(closed));
    if (closed) this.closing.add(closed);
    this.connection = undefined;
    this.problem = problem;
    this.list = NO_TOOLS;
    this.listed = { json: '', at: -Infinity };
  }
}
