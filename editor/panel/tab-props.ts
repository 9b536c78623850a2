import type { Layer } from '../../lib/memory/audience';

export type TabName = 'graph' | 'sharing' | 'facts' | 'documents' | 'sessions' | 'chat' | 'settings';

/** A running agent, as `GET agent-memory/agents` lists it. A node in a subflow has one for each instance. */
export interface RunningAgent {
  nodeId: string;
  canvasId: string;
  tabId: string;
  instanceIds: string[];
  agentId: string;
  name: string;
  scope: 'session' | 'user';
  graphEnabled: boolean;
  graphScope: 'agent' | 'user' | 'session';
}

/** What `AgentApi` rejects with. `status` is 0 when Node-RED cannot be reached. */
export interface ApiFailure extends Error {
  status: number;
  code: string;
}

export type Query = Record<string, string | number | boolean | null | undefined>;

/** The routes below `agent-memory/agents/<nodeId>/`. Null and undefined query values are left out. */
export interface AgentApi {
  get<T>(path: string, query?: Query): Promise<T>;
  send<T>(method: 'POST' | 'PUT' | 'DELETE', path: string, body?: unknown): Promise<T>;
  /** Saves the answer as a file. */
  download(path: string, query: Query, fileName: string): Promise<void>;
  /** Posts the file as `application/octet-stream`. */
  upload<T>(path: string, file: Blob, onProgress?: (share: number) => void): Promise<T>;
}

/** A history, and perhaps one turn in it. */
export interface SessionLink {
  sessionId: string;
  userId: string | null;
  runId?: string;
}

/** One thing in a graph. Each request is a new object. */
export interface GraphLink {
  kind: 'entity' | 'relationship' | 'note';
  layer: Layer;
  id: string;
}

/** What the panel gives a tab that needs a deployed agent. A tab is mounted afresh for another agent. */
export interface TabProps {
  agent: RunningAgent;
  api: AgentApi;
  /** Each rises when that part of the agent's memory changes, but only while the tab is visible. */
  revisions: { graph: number; conversation: number };
  /** False while another tab or sidebar is in front. The tab then draws and fetches nothing. */
  visible: boolean;
  large: boolean;
  canWrite: boolean;
  openTab(tab: TabName, at?: SessionLink): void;
  /** Shows it in the Graph tab of the agent with that node id. */
  openGraph(nodeId: string, link: GraphLink): void;
  /** Resolves true when the user agrees. All three are plain text. */
  confirm(question: { title: string; text: string; action: string }): Promise<boolean>;
  /** Starts every tab afresh, so that none keeps an id or a text of someone forgotten, and shows the report. */
  onForgotten(report: string): void;
}

export interface LinkedTabProps {
  tab: TabProps;
  /** Where another tab has last sent the user. Each request is a new object. */
  link: SessionLink | undefined;
}

export interface GraphTabProps {
  tab: TabProps;
  link: GraphLink | undefined;
}

/** The editor's event after someone was forgotten in the panel. */
export const ERASED_EVENT = 'agent-memory:erased';

/** `resources/graph-view.js` sets `window.agentMemoryGraphView` to this. It has its own copy of Preact. */
export interface GraphViewBundle {
  /** Call again with new props to update. */
  render(element: HTMLElement, props: GraphTabProps): void;
  unmount(element: HTMLElement): void;
}
