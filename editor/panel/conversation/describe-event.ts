import type { EventContents, MemoryEvent, MemorySupplied } from '../../../lib/memory/events/event-types';
import { asJson, dotted, duration } from '../../ui/format';
import { counted, t } from '../../ui/messages';

const LINE_CHARS = 300;

export interface Description {
  icon: string;
  title: string;
  text?: string;
  /** The memory that a model call was given. */
  supplied?: string;
  failed?: boolean;
}

function listed(...parts: unknown[]): string {
  return parts.filter(Boolean).join(', ');
}

function ifAny(key: string, count = 0): string {
  return count > 0 ? counted(key, count) : '';
}

/** Empty when the merge changed nothing. */
export function graphChanges(counts: EventContents['graph.merge']['counts']): string {
  return listed(
    ifAny('entitiesAdded', counts.entities),
    ifAny('relationshipsAdded', counts.relationships),
    ifAny('relationshipsEnded', counts.ended),
    ifAny('updated', counts.updated),
  );
}

function suppliedText({ facts, summary, historyMessages, graphs, recalled }: MemorySupplied): string {
  const sum = (part: 'entities' | 'relationships'): number => graphs.reduce((total, graph) => total + graph[part], 0);
  const parts = listed(
    ifAny('facts', facts),
    summary && t('trace.summary'),
    ifAny('earlier', historyMessages),
    ifAny('entities', sum('entities')),
    ifAny('relationships', sum('relationships')),
    ifAny('recalled', recalled.length),
  );
  return parts ? t('trace.supplied', { parts }) : t('trace.nothingSupplied');
}

function modelCall({ purpose, model, usage, durationMs, memory }: EventContents['model.call']): Description {
  const tokens = t('trace.tokens', {
    input: usage.inputTokens.toLocaleString(),
    output: usage.outputTokens.toLocaleString(),
  });
  const text = dotted(model, tokens, duration(durationMs));
  return { icon: 'microchip', title: t(`trace.model.${purpose}`), text, supplied: memory && suppliedText(memory) };
}

function reviewResponse({ approved, expired, by, reason }: EventContents['review.response']): Description {
  const outcome = approved ? 'approved' : expired ? 'expired' : 'refused';
  return { icon: approved ? 'check' : 'ban', title: t(`trace.${outcome}`), text: dotted(by, reason) };
}

function describe({ agentId, method, content }: MemoryEvent): Description {
  const step = (icon: string, key: string, text?: string, failed?: boolean): Description => {
    return { icon, title: t(`trace.${key}`, content as Record<string, unknown>), text, failed };
  };
  switch (method) {
    case 'agent.request':
      return step('user', content.imported ? 'imported' : 'message', content.text);
    case 'agent.response':
      return step('comment-o', content.imported ? 'imported' : 'reply', content.text);
    case 'agent.warning':
      return step('exclamation-triangle', 'warning', content.message);
    case 'agent.error':
      return step('times-circle', 'error', content.message, true);
    case 'model.call':
      return modelCall(content);
    case 'tool.request':
      return step('wrench', 'toolCall', JSON.stringify(content.input));
    case 'tool.response':
      return step('reply', content.failed ? 'toolFailed' : 'toolResult', content.output, content.failed);
    case 'review.request':
      return step('pause', 'review', JSON.stringify(content.input));
    case 'review.response':
      return reviewResponse(content);
    case 'memory.read':
      return step('search', 'read', dotted(content.key ?? content.query, t('trace.found', content)));
    case 'memory.write':
      return step('list-ul', content.deleted ? 'factDeleted' : 'factWritten', content.keys.join(', '));
    case 'memory.summary':
      return step('compress', 'summarised', counted('earlier', content.messages));
    case 'graph.merge': {
      const changes = graphChanges(content.counts) || t('trace.nothingNew');
      return step(
        'sitemap',
        content.graphOf === agentId ? 'merge' : 'sharedMerge',
        dotted(changes, ifAny('dropped', content.droppedCount ?? content.dropped.length)),
      );
    }
    case 'graph.error':
      return step('times-circle', content.willRetry ? 'learningRetried' : 'learningFailed', content.message, true);
    case 'history.clear':
      return step('eraser', 'cleared');
  }
}

/** One event as a line of a trace. */
export function describeEvent(event: MemoryEvent): Description {
  const description = describe(event);
  const { text = '' } = description;
  return text.length > LINE_CHARS ? { ...description, text: `${text.slice(0, LINE_CHARS)}…` } : description;
}

/** All that the event holds. Long texts are shown as they are, not as JSON strings. */
export function detailsOf({ method, content }: MemoryEvent): string {
  if (method === 'agent.request' || method === 'agent.response') return content.text;
  if (method === 'tool.response') return content.output;
  if (method !== 'model.call' || !content.prompt) return asJson(content);
  const { prompt, ...call } = content;
  return `${prompt.system}\n\n${asJson({ messages: prompt.messages, ...call })}`;
}
