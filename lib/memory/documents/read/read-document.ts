import { fork } from 'node:child_process';
import { join } from 'node:path';
import { AgentError } from '../../../common/agent-error';
import { waitAtMost } from '../../../common/wait-at-most';
import { claimedType, type DocumentFile, type ReadDocument } from './document-types';
import { type PageListener, parseFile } from './parse-file';
import type { ParserCaps, ParserReport, ParserTask } from './parser-protocol';
import { checkFileSize, overLimit, unreadable } from './refusals';

const CAPS: ParserCaps = { seconds: 120, megabytes: 768 };
/** Two, so that a file that hangs its parser holds up no other. */
const PARSERS = 2;
/** Text of this size is read in less time than a process takes to start. */
const SHORT_TEXT_BYTES = 100_000;

export interface ReadOptions {
  /** Ends the parser. The promise then rejects with the signal's reason. */
  signal?: AbortSignal;
  onPage?: PageListener;
  caps?: Partial<ParserCaps>;
}

const running = new Set<Promise<unknown>>();

function parseApart(task: ParserTask, { signal, onPage }: ReadOptions): Promise<ReadDocument> {
  const { file, caps } = task;
  const child = fork(join(__dirname, 'parser-process.js'), {
    execArgv: [],
    env: { ...process.env, NODE_OPTIONS: '' },
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  });
  let timer: NodeJS.Timeout;
  let abort: () => void;
  return new Promise<ReadDocument>((resolve, reject) => {
    abort = () => reject(signal?.reason);
    signal?.addEventListener('abort', abort);
    timer = setTimeout(
      () => reject(overLimit(file.name, `was not read within ${caps.seconds} s, so it is damaged or too complex`)),
      caps.seconds * 1000,
    );
    child.on('message', (report: ParserReport) => {
      if (report.kind === 'page') onPage?.(report.page, report.pages);
      else if (report.kind === 'read') resolve(report.document);
      else if (report.kind === 'refused') reject(new AgentError(report.code, report.message));
      else reject(overLimit(file.name, `needs more than ${caps.megabytes} MB of memory to be read`));
    });
    child.on('error', ({ message }) => reject(unreadable(file.name, `was not read: the parser failed (${message}).`)));
    child.on('exit', (code, ended) =>
      reject(unreadable(file.name, `crashed its parser (${ended ?? `exit code ${code}`}). It may be damaged.`)),
    );
    // A process that did not start may have no channel, and must get no signal before its error is out.
    child.once('spawn', () => child.send(task));
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
    child.kill('SIGKILL');
  });
}

/** Parsers run in a process of their own, with caps on time and memory. Every refusal names the file and the cause. */
export async function readDocument(given: DocumentFile, options: ReadOptions = {}): Promise<ReadDocument> {
  const file = { name: given.name, content: given.content, type: given.type, redactSecrets: given.redactSecrets };
  const bytes = Buffer.byteLength(file.content);
  checkFileSize(file.name, bytes);
  if (bytes === 0) throw unreadable(file.name, 'is empty.');
  const isPlain = ['text', 'markdown'].includes(claimedType(file) ?? 'text');
  if (isPlain && typeof file.content === 'string' && bytes <= SHORT_TEXT_BYTES) return parseFile(file);

  while (running.size >= PARSERS) await waitAtMost(CAPS.seconds * 1000, Promise.race(running), options.signal);
  options.signal?.throwIfAborted();
  const reading = parseApart({ file, caps: { ...CAPS, ...options.caps } }, options);
  const ended: Promise<unknown> = reading.catch(() => {}).then(() => running.delete(ended));
  running.add(ended);
  return reading;
}

/** The whole document as one text, with its headings, page numbers and tables' headers. */
export function textOfDocument({ sections }: ReadDocument): string {
  return sections
    .flatMap(({ heading, page, tableHeader, text }, index) => [
      page !== null && page !== sections[index - 1]?.page && `[page ${page}]`,
      heading !== null && heading !== sections[index - 1]?.heading && `# ${heading}`,
      tableHeader === null ? text : `${tableHeader}\n${text}`,
    ])
    .filter(Boolean)
    .join('\n\n');
}
