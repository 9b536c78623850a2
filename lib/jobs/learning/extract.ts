import { formatCount } from '../../common/limits';
import { noItems } from '../../graph/model/parse-items';
import type { DroppedItem, GraphItems, GraphRef } from '../../graph/model/types';
import type { JobContext, JobPayload } from '../job-context';
import { firstLines } from './cut-text';
import { extractionRequest } from './extraction-request';
import { type ExtractionTurn, LEARNT_MESSAGE_CHARS, type Reading } from './extraction-turn';
import { groundItems } from './grounding';
import { parseExtraction } from './parse-extraction';
import { planReadings } from './plan-readings';
import { ANY_VOCABULARY, type Vocabulary, withinVocabulary } from './vocabulary';

export interface ExtractionJob extends JobPayload {
  graph: GraphRef;
  turn: ExtractionTurn;
  /** The settings of the graph's owner. */
  exclusiveRelations: string[];
  /** Absent from jobs that version 1 queued. */
  vocabulary?: Vocabulary;
  redactSecrets: boolean;
}

async function read(
  { ask }: JobContext<JobPayload>,
  reading: Reading,
  vocabulary: Vocabulary,
  drop: (dropped: DroppedItem) => void,
): Promise<Required<GraphItems>> {
  const { items, dropped } = parseExtraction((await ask(extractionRequest(reading, vocabulary))).text);
  dropped.forEach(drop);
  return withinVocabulary(groundItems(items, reading, drop), vocabulary, reading.speaker, drop);
}

function joined(first: Required<GraphItems>, next: Required<GraphItems>): Required<GraphItems> {
  return {
    entities: [...first.entities, ...next.entities],
    relationships: [...first.relationships, ...next.relationships],
    retractions: [...first.retractions, ...next.retractions],
    renames: [...first.renames, ...next.renames],
    notes: [...first.notes, ...next.notes],
  };
}

/** What a text states, read in as many pieces as the model needs. */
export async function extractItems(
  context: JobContext<JobPayload>,
  {
    graph,
    turn,
    earlier,
    vocabulary,
  }: Pick<Reading, 'earlier'> & Required<Pick<ExtractionJob, 'graph' | 'turn' | 'vocabulary'>>,
): Promise<{ items: Required<GraphItems>; dropped: DroppedItem[] }> {
  const {
    client,
    report: { audience },
  } = context;
  const { speaker, time } = turn;
  const { readings, knownChars: budget } = planReadings(turn, earlier, vocabulary, context.promptChars);
  const dropped: DroppedItem[] = [];
  let items = noItems();
  for (const reading of readings) {
    const text = [reading.message, ...reading.toolResults.map((result) => result.text)].join('\n');
    const recentText = reading.earlier.map((message) => message.text).join('\n');
    const question = { graph, speaker, text, recentText, time, budget, sessionId: audience.caller.sessionId };
    const known = firstLines(await client.call('relatedGraph', question), budget);
    items = joined(items, await read(context, { ...reading, known }, vocabulary, (item) => dropped.push(item)));
  }
  return { items, dropped };
}

/** Reads a turn, and merges all that it states in one transaction. */
export async function extract(context: JobContext<ExtractionJob>): Promise<void> {
  const { job, client, report, isAllowed } = context;
  if (!(await isAllowed())) return client.call('discardJob', report);
  const { memory, graph, turn, exclusiveRelations, vocabulary = ANY_VOCABULARY, redactSecrets } = job.payload;
  const { speaker, time, unreadChars } = turn;

  const { audience } = report;
  const earlier = job.runId
    ? await client.call('earlierMessages', { memory, audience, runId: job.runId, speaker })
    : [];
  const { items, dropped } = await extractItems(context, { graph, turn, earlier, vocabulary });

  if (!(await isAllowed())) return client.call('discardJob', report);
  if (unreadChars) {
    context.warn(
      `Only the first ${formatCount(LEARNT_MESSAGE_CHARS)} characters of a message were learnt from, and ${formatCount(unreadChars)} were not. Send it as several messages.`,
    );
  }
  const source = { agentId: job.agentId, runId: job.runId ?? job.id, ...audience.caller, time };
  const merge = { graph, speaker, source, items, exclusiveRelations, redactSecrets };
  await client.call('commitExtraction', { ...report, merge, dropped });
}
