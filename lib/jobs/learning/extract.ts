import type { ExtractionTurn, GraphRef } from '../../graph/model/types';
import type { JobContext, JobPayload } from '../job-context';
import { EXAMPLE_NAMES, extractionRequest } from './extraction-request';
import { groundItems } from './grounding';
import { parseExtraction } from './parse-extraction';

export interface ExtractionJob extends JobPayload {
  graph: GraphRef;
  turn: ExtractionTurn;
  /** The settings of the graph's owner. */
  exclusiveRelations: string[];
  redactSecrets: boolean;
}

export async function extract({ job, client, report, ask, isAllowed }: JobContext<ExtractionJob>): Promise<void> {
  if (!(await isAllowed())) return client.call('discardJob', report);
  const { graph, turn, exclusiveRelations, redactSecrets } = job.payload;
  const { speaker, time } = turn;

  const text = [turn.message, ...turn.toolResults.map((result) => result.text)].join('\n');
  const related = await client.call('relatedGraph', { graph, speaker, text });
  const { system, prompt, schemaName, schema } = extractionRequest(turn, related);
  const parsed = parseExtraction((await ask({ system, prompt, format: { name: schemaName, schema } })).text);
  const { items, dropped } = groundItems(parsed.items, turn, EXAMPLE_NAMES);

  if (!(await isAllowed())) return client.call('discardJob', report);
  const source = { agentId: job.agentId, runId: job.runId ?? job.id, ...report.audience.caller, time };
  await client.call('commitExtraction', {
    ...report,
    merge: { graph, speaker, source, items, exclusiveRelations, redactSecrets },
    dropped: [...parsed.dropped, ...dropped],
  });
}
