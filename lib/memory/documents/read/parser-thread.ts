import { parentPort, workerData } from 'node:worker_threads';
import type { AgentError } from '../../../common/agent-error';
import type { DocumentFile } from './document-types';
import { parseFile } from './parse-file';
import type { ParserReport } from './parser-protocol';

const report = (message: ParserReport): void => parentPort?.postMessage(message);

parseFile(workerData as DocumentFile, (page, pages) => report({ kind: 'page', page, pages })).then(
  (document) => report({ kind: 'read', document }),
  ({ code, message }: AgentError) => report({ kind: 'refused', code, message }),
);
