import type { AgentHandle } from '../agent/agent-handle';
import { AgentError } from '../common/agent-error';
import { parseId, parseStoredSessionId } from '../common/ids';
import { isRecord } from '../common/json';
import { jsonPieces } from '../common/json-pieces';
import { LIMITS } from '../common/limits';
import { validator } from '../common/validator';
import { forgetTurns } from '../deployment/forget-turns';
import type { ForgetCounts } from '../lifecycle/counts';
import type { Subject } from '../storage/stored-kind';
import type { Progress } from '../worker/protocol';
import { type Action, optionalArguments } from './action-request';
import { exportMemory } from './export-memory';
import { forgetMemory } from './forget-memory';
import { importMemory } from './import-memory';

const TEXT_PIECE = /[^]{1,65536}/gu;

/** An id that is named but empty is a mistake, and must not widen what is erased. */
export function subjectOf(payload: unknown): Subject {
  const given = isRecord(payload) ? payload : {};
  const subject = { sessionId: parseStoredSessionId(given.sessionId), userId: parseId('The user id', given.userId) };
  const named = (['sessionId', 'userId'] as const).filter((id) => id in given);
  if (named.length > 0 && named.every((id) => subject[id] !== null)) return subject;
  throw new AgentError(
    'invalid-input',
    'Say what to forget: payload must be { userId }, { sessionId } or { runIds }, with no empty id.',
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

/** Forgets a user, a session or single turns. */
export async function forgetNamed(
  agent: AgentHandle,
  payload: unknown,
  onProgress?: (progress: Progress) => void,
): Promise<ForgetCounts> {
  if (isRecord(payload) && 'runIds' in payload) return forgetTurns(agent, checkTurns(payload).runIds, onProgress);
  return forgetMemory(agent, subjectOf(payload), onProgress);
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

/** Null is everyone. */
export function exportedUserOf(payload: unknown): string | null {
  const given = isRecord(payload) ? payload : {};
  const userId = parseId('The user id', given.userId);
  const all = given.all === true || given.all === 'true';
  if (all ? !('userId' in given) : userId !== null) return userId;
  throw new AgentError('invalid-input', 'Say what to export: either { userId } or { all: true }.');
}

function contentOf(payload: unknown): Parameters<typeof importMemory>[1] {
  if (Buffer.isBuffer(payload)) return [payload];
  if (isRecord(payload)) return jsonPieces('The export', payload);
  if (typeof payload === 'string') return piecesOf(payload);
  throw new AgentError(
    'invalid-input',
    'payload must be an export: the result of the export action, or its JSON as text or a Buffer.',
  );
}

function* piecesOf(text: string): Generator<string> {
  for (const [piece] of text.matchAll(TEXT_PIECE)) yield piece;
}

export const lifecycleActions = {
  forget: ({ agent, payload, onProgress }) => forgetNamed(agent, payload, onProgress),
  backup: ({ agent, payload, onProgress }) => agent.client.call('backup', { name: backupNameOf(payload) }, onProgress),
  export: ({ agent, payload, onProgress }) => exportMemory(agent, exportedUserOf(payload), onProgress),
  import: ({ agent, payload, onProgress }) => importMemory(agent, contentOf(payload), onProgress),
} satisfies Record<string, Action>;
