// Shared by the runtime and the editor, so it imports nothing of either.

export type ModelKind = 'chat' | 'embedding' | 'reranking' | 'transcription';

export interface Finding {
  check: 'server' | 'key' | 'model' | 'tools' | 'format' | 'context';
  state: 'pass' | 'warn' | 'fail';
  text: string;
}

export interface CheckResult {
  findings: Finding[];
  /** What the model turned out to do. */
  kind?: ModelKind;
  /** A better context size than the one that is set, where the server tells its own. */
  contextTokens?: number;
}
