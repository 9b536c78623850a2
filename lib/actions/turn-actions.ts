import { AgentError } from '../common/agent-error';
import { compareText } from '../common/collections';
import { parseId } from '../common/ids';
import { localDay } from '../common/local-day';
import { parseTime } from '../common/parse-time';
import { distinctFamilyOf } from '../deployment/family';
import { twinsOf } from '../deployment/graph-access';
import { isInHistory } from '../memory/audience';
import type { DailyUsage } from '../memory/usage/daily-usage';
import { type Action, conversationOf, optionalArguments } from './action-request';

const usageArguments = optionalArguments<{ from: unknown; to: unknown; userId: unknown }>(
  { from: {}, to: {}, userId: {} },
  { closed: true },
);

const COUNTERS = ['calls', 'inputTokens', 'outputTokens', 'cachedTokens', 'totalTokens'] as const;

/** A day as it is written, which no zone may move, or the local day of a time. */
function dayOf(place: string, value: unknown): string | undefined {
  if (value === undefined || value === null || value === '') return undefined;
  const time = parseTime(place, value);
  return typeof value === 'string' && /^\d{4}-\d\d-\d\d$/.test(value.trim()) ? value.trim() : localDay(time);
}

function keyOfUsage({ day, userId, model, purpose }: DailyUsage): string {
  return JSON.stringify([day, userId, model, purpose]);
}

export const turnActions = {
  async 'turn.cancel'(request) {
    const conversation = conversationOf(request);
    const counts = await Promise.all(
      twinsOf(request.agent).map((twin) => twin.cancelTurns((caller) => isInHistory(conversation.audience, caller))),
    );
    const here = counts.reduce((sum, count) => sum + count, 0);
    return here > 0 ? here : Number(await request.agent.client.call('revokeSession', conversation));
  },

  /** With the sub-agents' tokens, as `tokenLimit` counts them. */
  async usage({ agent, payload }) {
    const given = usageArguments(payload);
    const [from, to] = [dayOf('payload.from', given.from), dayOf('payload.to', given.to)];
    if (from && to && to < from)
      throw new AgentError('invalid-input', `payload.to (${to}) is before payload.from (${from}).`);
    const userId = parseId('payload.userId', given.userId) ?? undefined;
    const lists = await Promise.all(
      distinctFamilyOf(agent).map(({ client, settings }) =>
        client.call('listUsage', { agentId: settings.memory.agentId, from, to, userId }),
      ),
    );
    const rows = new Map<string, DailyUsage>();
    for (const row of lists.flat()) {
      const before = rows.get(keyOfUsage(row));
      for (const counter of COUNTERS) row[counter] += before?.[counter] ?? 0;
      rows.set(keyOfUsage(row), row);
    }
    return [...rows].sort(([a], [b]) => compareText(a, b)).map(([, row]) => row);
  },
} satisfies Record<string, Action>;
