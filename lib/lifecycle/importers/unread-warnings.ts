import { groupOfSession } from '../../common/ids';
import { isRecord } from '../../common/json';
import { graphScopeOf, type Scoping } from '../../memory/audience';
import { isHiddenKey } from '../../memory/facts/fact-rules';

/** A part of a memory that an agent reads only with certain settings. */
export type Part = 'graph' | 'user layers' | 'session layers' | 'user facts' | 'session facts' | 'groups';

/** The parts that a record of this package's own export belongs to. */
export function partsOf(path: string, record: unknown): Part[] {
  if (!isRecord(record)) return [];
  const { sessionId, userId } = isRecord(record.layer) ? record.layer : record;
  const inGraph: Part[] = path.startsWith('graph.') ? ['graph'] : [];
  if (typeof sessionId === 'string' && groupOfSession(sessionId) !== null) return [...inGraph, 'groups'];
  if (path === 'facts')
    return isHiddenKey(String(record.key)) ? [] : [record.scope === 'user' ? 'user facts' : 'session facts'];
  if (inGraph.length === 0 || !(sessionId || userId)) return inGraph;
  return ['graph', sessionId ? 'session layers' : 'user layers'];
}

/** A sentence for each of the parts that this agent stores, but would never be given. */
export function unreadWarnings(parts: Part[], settings: Scoping & { graphEnabled: boolean }): string[] {
  const { scope, graphEnabled } = settings;
  const graphScope = graphScopeOf(settings);
  const layers = (whose: string, needed: string): string | false =>
    graphScope !== needed &&
    `This agent will not read the graph layers of ${whose}, because its graph scope is "${graphScope}". Set graphScope to "${needed}".`;
  const facts = (whose: string, needed: string): string | false =>
    scope !== needed &&
    `This agent will not read the facts of ${whose}, because its memory's scope is "${scope}". Set the scope to "${needed}".`;
  const warnings: Record<Part, string | false> = {
    graph: !graphEnabled && 'This agent will not read the graph, because its persistent memory is off. Turn it on.',
    'user layers': layers('users', 'user'),
    'session layers': layers('sessions', 'session'),
    'user facts': facts('users', 'user'),
    'session facts': facts('sessions', 'session'),
    groups:
      (scope !== 'user' || graphScope === 'agent') &&
      'This agent will not read the memory of groups. That needs User scope, and a graphScope other than "agent".',
  };
  return parts.flatMap((part) => warnings[part] || []);
}
