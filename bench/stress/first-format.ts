import { appendFileSync, copyFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { termsOf } from '../../lib/common/words';
import { documentKey, scopeKey } from '../../lib/memory/recall/index-keys';
import { entryOf } from '../../lib/memory/recall/word-index';
import { PACKAGE_ROOT } from '../../harness/node-red';
import { testMemory } from '../../harness/storage';
import { messageAt } from '../speed/corpus';

/** Above the ids that the first release's own file has. */
const FIRST_ID = 1_000;
const STEP = 50;

export const markerOf = (user: number): string => `marker${user}x`;

/** Writes a database of format 1, in which the users of the agent `agent` spoke in turns of 50 messages. */
export function writeFirstFormat(file: string, messages: number, users: number): void {
  copyFileSync(join(PACKAGE_ROOT, 'test/fixtures/release-1/memory.sqlite'), file);
  const database = new Database(file);
  database.exec('pragma secure_delete = on; pragma synchronous = off; pragma cache_size = -200000; begin');
  const inserter = (table: string, columns: string): Database.Statement =>
    database.prepare(`insert into ${table} (${columns}) values (${columns.replace(/\w+/g, '?')})`);
  const event = inserter('agent_events', 'seq, id, time, agent_id, session_id, user_id, run_id, method, content');
  const turn = inserter('_am_turns', 'store, run_id, agent_id, session_id, user_id, position, time, messages, state');
  const message = inserter(
    '_am_messages',
    'id, store, seq, run_id, session_scope, user_scope, place, time, role, length, repeats',
  );
  const scope = inserter('_am_scopes', 'id, key, messages, length, added');
  const entry = inserter('_am_text', 'rowid, tokens');
  const known = new Map<string, string[]>();
  const termsOfWord = (word: string): string[] => known.get(word) ?? known.set(word, termsOf(word)).get(word)!;
  const totals = Array.from({ length: users }, () => ({ messages: 0, length: 0 }));
  const time = new Date().toISOString();
  for (let index = 0; index < messages; index++) {
    const user = Math.floor(index / STEP) % users;
    const [id, total] = [FIRST_ID + index, totals[user]!];
    const { role, text: words } = messageAt(index);
    const text = `${words} ${markerOf(user)}`;
    const runId = `run-${String(index >> 1).padStart(32, '0')}`;
    const whose = ['agent', `~user:user-${user}`, `user-${user}`];
    const scopes = [FIRST_ID + 2 * user, FIRST_ID + 2 * user + 1];
    const method = role === 'user' ? 'agent.request' : 'agent.response';
    event.run(id, `${runId}-${role}`, time, ...whose, runId, method, JSON.stringify({ text, imported: true }));
    if (role === 'assistant') turn.run('agent_events', runId, ...whose, id, time, 2, 'history');
    const terms = [...new Set(text.split(' ').flatMap(termsOfWord))];
    message.run(id, 'agent_events', id, runId, ...scopes, total.messages++, time, role, terms.length, '');
    total.length += terms.length;
    const { key, tokens } = entryOf(documentKey({ id, length: terms.length }), scopes, terms);
    entry.run(BigInt(key), tokens.join(' '));
  }
  for (const [user, total] of totals.entries()) {
    const keys = [
      scopeKey(testMemory(), 'session', `~user:user-${user}`),
      scopeKey(testMemory(), 'user', `user-${user}`),
    ];
    keys.forEach((key, place) =>
      scope.run(FIRST_ID + 2 * user + place, key, total.messages, total.length, total.messages),
    );
  }
  database.exec('commit').close();
  // A user's file is on the disk already. Left in the system's cache, it would be synced during someone's turn.
  appendFileSync(file, '', { flush: true });
}
