import { copyFileSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { sql } from 'kysely';
import { messageOf } from '../../lib/common/agent-error';
import { sessionOfGroup } from '../../lib/common/ids';
import { eventsTable } from '../../lib/memory/memory-ref';
import type { Db } from '../../lib/storage/tables';
import { eventually } from '../../harness/eventually';
import { scratchFolder, testMemory } from '../../harness/storage';
import { HELPERS } from './faulty-helpers';
import { FAULTS } from './faulty-model';
import type { Findings } from './findings';
import { MEMORY_BLOCKS, READING_TOOLS } from './inspect-prompt';
import type { Sent } from './load';
import { replyTo, userOf } from './messages';
import { MODELS, SPENDER } from './plan';
import { DOCUMENT_ID, type Outcome } from './probe';

/** What a faulty model and a redeploy explain. */
const EXPECTED_CODES = new Set(['model-error', 'timeout', 'interrupted']);

/** `checkJobs` accounts for the first. The others are what a faulty server is meant to cost. */
const EXPECTED_WARNING =
  /has failed for good|(Learning|Embedding) is paused|(embedding|reranking) model failed|MCP server ("Catalogue" )?is down|The fallback model "\w+" answered/;

/** By its text, because the node and the endpoint give it different codes. */
const OVER_THE_LIMIT = /the limit \(tokenLimit\)/;

interface Answered extends Sent {
  runId: string;
}

function grouped<T, V>(items: T[], entryOf: (item: T) => [key: string, value: V]): (key: string) => V[] {
  const groups = new Map<string, V[]>();
  for (const [key, value] of items.map(entryOf)) groups.set(key, [...(groups.get(key) ?? []), value]);
  return (key) => groups.get(key) ?? [];
}

/** Every message got exactly one reply or error; one that a kill cut off, at most one. Returns those with a reply. */
export function checkOutcomes(sent: Sent[], outcomes: Outcome[], findings: Findings): Answered[] {
  const outcomesOf = grouped(outcomes, (outcome) => [outcome.soakId, outcome]);
  findings.count('messages', sent.length);
  return sent.flatMap((message) => {
    const { soakId, ending } = message;
    const [outcome, ...more] = outcomesOf(soakId);
    if (typeof ending === 'object') findings.fail('one outcome', `${soakId} got ${ending.lost}.`);
    if (more.length > 0) findings.fail('one outcome', `${soakId} got ${JSON.stringify([outcome, ...more])}.`);
    if (!outcome) {
      findings.count(ending === 'killed' ? 'messages: cut off by a kill' : 'messages: lost');
      return [];
    }
    if ('code' in outcome) {
      findings.count(`messages: failed with ${outcome.code}`);
      if (userOf(soakId) === SPENDER && OVER_THE_LIMIT.test(outcome.message)) findings.count('token limit reached');
      else if (!EXPECTED_CODES.has(outcome.code)) findings.fail('no other error', `${soakId}: ${outcome.message}`);
      return [];
    }
    findings.count('messages: answered');
    if (message.viaEndpoint) findings.count('messages: answered by the endpoint');
    if (outcome.text !== replyTo(soakId)) findings.fail('one outcome', `${soakId} got the reply "${outcome.text}".`);
    return [{ ...message, runId: outcome.runId }];
  });
}

/** Every answered turn is stored once, under its own user and session. */
export async function checkStored(db: Db, answered: Answered[], findings: Findings): Promise<void> {
  const rows = await db
    .selectFrom(eventsTable(testMemory()))
    .selectAll()
    .where('method', 'in', ['agent.request', 'agent.response'])
    .orderBy('seq')
    .execute();
  const linesOf = grouped(rows, (row) => [
    row.run_id ?? '',
    `${row.user_id} ${row.session_id} ${JSON.parse(row.content).text}`,
  ]);
  for (const { soakId, runId, userId, groupId, payload, attachments, ...message } of answered) {
    const sessionId = groupId === undefined ? message.sessionId : sessionOfGroup(String(groupId));
    const request = [payload, ...attachments.map(({ kind, filename }) => `[Attached ${kind}: ${filename}]`)].join('\n');
    const expected = [request, replyTo(soakId)].map((text) => `${userId} ${sessionId} ${text}`).join();
    if (linesOf(runId).join() !== expected) findings.fail('stored', `${soakId} is stored as [${linesOf(runId)}].`);
  }
}

/** Every answered turn counts towards its user's token limit. */
export async function checkUsage(db: Db, answered: Answered[], findings: Findings): Promise<void> {
  const rows = await db.selectFrom('_am_usage').select(['user_id', 'calls']).where('purpose', '=', 'turn').execute();
  const callsOf = grouped(rows, (row) => [row.user_id, Number(row.calls)]);
  const turnsOf = grouped(answered, (turn) => [turn.userId, turn]);
  for (const userId of new Set(answered.map((turn) => turn.userId))) {
    const [calls, turns] = [callsOf(userId).reduce((sum, count) => sum + count, 0), turnsOf(userId).length];
    if (calls < turns) findings.fail('stored', `${userId} had ${turns} replies, and the usage of ${calls} calls.`);
  }
}

/** The graph has the events and wishes of every turn whose extraction was merged. */
export async function checkNotes(db: Db, answered: Answered[], findings: Findings): Promise<void> {
  const merges = db.selectFrom(eventsTable(testMemory())).select('run_id').where('method', '=', 'graph.merge');
  const merged = new Set((await merges.execute()).map((row) => row.run_id));
  const stored = new Set((await db.selectFrom('_am_notes').select('text').execute()).map(({ text }) => text));
  for (const { soakId, notes } of answered.filter(({ runId }) => merged.has(runId))) {
    for (const { kind, text } of notes) {
      if (stored.has(text)) findings.count(`notes stored: ${kind}`);
      else findings.fail('stored', `The ${kind} of ${soakId} is not in the graph.`);
    }
  }
}

/** However a replacement was cut off, its owner has one whole edition. */
export async function checkDocuments(db: Db, outcomes: Outcome[], findings: Findings): Promise<void> {
  for (const outcome of outcomes) {
    if (outcome.soakId === DOCUMENT_ID && 'code' in outcome && outcome.code !== 'interrupted')
      findings.fail('no other error', `A document: ${outcome.message}`);
  }
  const { rows } = await sql<{ scope: string; passages: number }>`select scope, count(passage.document_id) as passages
    from _am_documents document left join _am_passages passage on passage.document_id = document.id
    where state = 'live' group by scope`.execute(db);
  findings.count('documents', rows.length);
  for (const { scope, passages } of rows)
    if (passages !== 1) findings.fail('stored', `The documents of ${scope} have ${passages} passages.`);
}

/** Waits until no job is pending. */
export async function checkDrained(db: Db, drainMs: number, findings: Findings): Promise<void> {
  const jobs = db.selectFrom('_am_jobs').select('kind');
  await eventually(async () => {
    const pending = await jobs.where('state', '=', 'pending').limit(1).executeTakeFirst();
    if (pending) throw new Error(`A job of the kind ${pending.kind} is still pending after ${drainMs / 1000} s.`);
  }, drainMs).catch((error: unknown) => findings.fail('jobs ended', messageOf(error)));
}

/** Each answered turn's extraction was merged once or is visible as failed. */
export async function checkJobs(db: Db, answered: Answered[], findings: Findings): Promise<void> {
  const failed = await db.selectFrom('_am_jobs').select(['kind', 'run_id']).where('state', '=', 'failed').execute();
  const events = db.selectFrom(eventsTable(testMemory())).select('run_id');
  const merged = await events.where('method', '=', 'graph.merge').execute();
  findings.count('jobs: failed for good', failed.length);
  findings.count('jobs: merged', merged.length);
  findings.count('jobs: summarised', (await events.where('method', '=', 'memory.summary').execute()).length);
  const ends = [...merged, ...failed.filter(({ kind }) => kind === 'extraction')];
  const endsOf = grouped(ends, (end) => [end.run_id ?? '', end]);
  for (const { soakId, runId } of answered) {
    const { length } = endsOf(runId);
    if (length !== 1) findings.fail('jobs ended', `The extraction of ${soakId} ended ${length} times.`);
  }
}

/** Checks a copy, so that recovering the real file is left to the product. */
export function checkIntegrity(file: string, findings: Findings): void {
  const copy = join(scratchFolder(), 'copy.sqlite');
  for (const suffix of ['', '-wal']) if (existsSync(file + suffix)) copyFileSync(file + suffix, copy + suffix);
  const database = new Database(copy, { fileMustExist: true });
  try {
    const verdict = database.pragma('integrity_check', { simple: true });
    if (verdict === 'ok') findings.count('integrity checks passed');
    else findings.fail('integrity', String(verdict));
  } catch (error) {
    findings.fail('integrity', messageOf(error));
  } finally {
    database.close();
  }
}

/** An endpoint has no Catch node, and logs the model's failures. */
export function checkLog(log: string, outcomes: Outcome[], findings: Findings): void {
  const failures = outcomes.flatMap((it) => ('code' in it && EXPECTED_CODES.has(it.code) ? it.message : []));
  const wasTold = (line: string): boolean =>
    line.includes('[agent-endpoint:') && failures.some((message) => line.endsWith(message));
  for (const [line] of log.matchAll(/^.*(\[error\]|\[warn\] \[|Uncaught|Warning:).*$/gm)) {
    if (!EXPECTED_WARNING.test(line) && !wasTold(line)) findings.fail('no other error', line);
  }
}

/** A run in which a fault never came or a feature was never used proves nothing about it. */
export function checkCoverage(findings: Findings): void {
  const needed = [
    ...FAULTS.map(({ name }) => `model faults: ${name}`),
    ...MEMORY_BLOCKS.map((block) => `prompts with ${block}`),
    ...HELPERS.map((helper) => `${helper}: faults`),
    ...READING_TOOLS.map((tool) => `results with a marker: ${tool}`),
    ...Object.values(MODELS).map((model) => `model calls: turn, to ${model}`),
    'prompts with an attached document',
    'prompts with an attached image',
    'prompts with a file from the endpoint',
    'notes stored: event',
    'notes stored: wish',
    'prompts with a note',
    'prompts with memory held for the cache',
    'token limit reached',
    'messages: answered by the endpoint',
    'MCP: tools run',
    'prompts with a group in private',
    'messages: cut off by a kill',
    'messages: failed with interrupted',
  ];
  for (const name of needed) if (findings.countOf(name) === 0) findings.fail('coverage', `No "${name}".`);
  if (findings.countOf('messages: answered') < findings.countOf('messages') / 4) {
    findings.fail('coverage', 'Fewer than a quarter of the messages were answered.');
  }
}
