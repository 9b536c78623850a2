import type { AgentHandle } from '../agent/agent-handle';
import { asPendingWrite } from '../agent/pending-writes';
import { AgentError } from '../common/agent-error';
import { parseId, parseStoredSessionId, sessionOfGroup } from '../common/ids';
import { isRecord } from '../common/json';
import { jsonPieces } from '../common/json-pieces';
import { LIMITS } from '../common/limits';
import { validator } from '../common/validator';
import type { ErasureWatcher } from '../deployment/erase-family';
import { forgetTurns } from '../deployment/forget-turns';
import type { ForgetCounts } from '../lifecycle/counts';
import type { Subject } from '../storage/stored-kind';
import { type Action, optionalArguments } from './action-request';
import { exportMemory } from './export-memory';
import { forgetMemory } from './forget-memory';
import { importMemory } from './import-memory';

const TEXT_PIECE = /[^]{1,65536}/gu;

const SUBJECT_IDS = ['userId', 'sessionId', 'groupId'] as const;

/** Null unless it names someone. An id that is named but empty is a mistake, and must not widen what is meant. */
function namedIn(given: Record<string, unknown>): Subject | null {
  const ids = {
    userId: parseId('The user id', given.userId),
    sessionId: parseStoredSessionId(given.sessionId),
    groupId: parseId('The group id', given.groupId),
  };
  const named = SUBJECT_IDS.filter((id) => id in given);
  if (named.length === 0 || named.some((id) => ids[id] === null)) return null;
  const sessionId = ids.groupId === null ? ids.sessionId : sessionOfGroup(ids.groupId);
  if ((ids.sessionId ?? sessionId) === sessionId) return { sessionId, userId: ids.userId };
  throw new AgentError('invalid-input', 'A group has no sessions. Give either groupId or sessionId.');
}

function subjectOf(payload: unknown): Subject {
  const subject = namedIn(isRecord(payload) ? payload : {});
  if (subject) return subject;
  throw new AgentError(
    'invalid-input',
    'Say what to forget: payload must be { userId }, { sessionId }, { groupId } or { runIds }, with no empty id.',
  );
}

const checkTurns = validator<{ runIds: string[] }>({
  type: 'object',
  additionalProperties: false,
  properties: {
    runIds: {
      type: 'array',
      minItems: 1,
      maxItems: 500,
      items: { type: 'string', minLength: 1, maxLength: LIMITS.nameChars },
    },
  },
});

/** Forgets a user, a session, a group or single turns. */
export async function forgetNamed(
  agent: AgentHandle,
  payload: unknown,
  watcher?: ErasureWatcher,
): Promise<ForgetCounts> {
  if (isRecord(payload) && 'runIds' in payload) return forgetTurns(agent, checkTurns(payload).runIds, watcher);
  return forgetMemory(agent, subjectOf(payload), watcher);
}

const backupArguments = optionalArguments<{ name: string }>({
  name: {
    description: 'a file name of up to 100 letters, digits, ".", "-" and "_", with no folder',
    type: 'string',
    pattern: '^\\w[\\w.-]{0,99}$',
  },
});

function backupNameOf(payload: unknown): string {
  const { name = new Date().toISOString().replace(/:|\.\d+/g, '') } = backupArguments(payload);
  return `${name.replace(/\.sqlite$/, '')}.sqlite`;
}

export function exportedSubjectOf(payload: unknown): Subject {
  // A session is never exported by itself.
  const { sessionId: _, all, ...given } = isRecord(payload) ? payload : {};
  const isAll = all === true || all === 'true';
  if (isAll && !SUBJECT_IDS.some((id) => id in given)) return { sessionId: null, userId: null };
  const subject = !isAll && namedIn(given);
  if (subject) return subject;
  throw new AgentError('invalid-input', 'Say what to export: { userId }, { groupId } or { all: true }.');
}

function contentOf(payload: unknown): Parameters<typeof importMemory>[1] {
  if (Buffer.isBuffer(payload)) return [payload];
  if (isRecord(payload) || Array.isArray(payload)) return jsonPieces('The export', payload);
  if (typeof payload === 'string') return piecesOf(payload);
  throw new AgentError(
    'invalid-input',
    'payload must be the result of the export action, or the content of a file to import, as text, a Buffer or parsed JSON.',
  );
}

function* piecesOf(text: string): Generator<string> {
  for (const [piece] of text.matchAll(TEXT_PIECE)) yield piece;
}

export const lifecycleActions = {
  forget: ({ agent, payload, onProgress }) => forgetNamed(agent, payload, { onProgress }),
  backup: ({ agent, payload, onProgress }) => agent.client.call('backup', { name: backupNameOf(payload) }, onProgress),
  export: ({ agent, payload, onProgress }) => exportMemory(agent, exportedSubjectOf(payload), onProgress),
  import: ({ agent, payload, onProgress, givenIds, learn }) =>
    // Unlike an upload, which may stall, this counts as begun before its content is written out.
    asPendingWrite(agent, 'import', importMemory(agent, contentOf(payload), onProgress, { givenIds, learn })),
} satisfies Record<string, Action>;
