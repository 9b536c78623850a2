import { AgentError } from '../../../common/agent-error';
import { qualifiedName } from '../../../graph/model/names';
import { noItems } from '../../../graph/model/parse-items';
import { namesSpeaker } from '../../../graph/model/speaker';
import type { GraphItems } from '../../../graph/model/types';
import type { JobContext } from '../../../jobs/job-context';
import { extractItems } from '../../../jobs/learning/extract';
import { ModelError } from '../../../model/model-error';
import type { PassageView } from '../document-views';
import { headedText } from '../passage-vectors';
import { NOBODY, type ReadingJob } from './reading-job';

const READ_AT_ONCE = { passages: 20, chars: 3_000 };
/** After these, passages that the model cannot answer for are passed over, so that the rest is still read. */
const TRIES = 3;

function firstOf(passages: PassageView[]): PassageView[] {
  let chars = 0;
  return passages.filter(
    (passage, index) => (chars += headedText(passage).length) <= READ_AT_ONCE.chars || index === 0,
  );
}

/** A document states things. It is not the user, has no wishes, and takes back or renames nothing that others said. */
function statedIn({ entities, relationships, notes }: Required<GraphItems>): GraphItems {
  const isUser = (name: string): boolean => namesSpeaker(name, NOBODY);
  return {
    ...noItems(),
    entities: entities.filter((entity) => !isUser(qualifiedName(entity))),
    relationships: relationships.filter(({ source, target }) => !isUser(source) && !isUser(target)),
    notes: notes.filter(({ kind, ends, about }) => kind === 'event' && !ends && !about.some(isUser)),
  };
}

export async function learnPassages(context: JobContext<ReadingJob>): Promise<void> {
  const { job, client, report } = context;
  const { document, place, graph, vocabulary } = job.payload;
  const wanted = { agentId: job.agentId, documentId: document.id, cursor: String(place), limit: READ_AT_ONCE.passages };
  const passages = firstOf((await client.call('browsePassages', wanted)).items);
  if (passages.length === 0) return client.call('discardJob', report);

  const message = passages.map(headedText).join('\n\n');
  const turn = {
    time: document.updated_at,
    speaker: NOBODY,
    message,
    toolResults: [],
    reply: '',
    learnFromReplies: false,
  };
  let items: GraphItems = noItems();
  try {
    items = statedIn((await extractItems(context, { graph, turn, earlier: [], vocabulary })).items);
  } catch (error) {
    const isBadAnswer = error instanceof AgentError && error.code === 'model-error' && !(error instanceof ModelError);
    if (!isBadAnswer || job.attempts + 1 < TRIES) throw error;
    context.warn(
      `Passages ${place + 1} to ${place + passages.length} of "${document.name}" were not learnt. ${error.message}`,
    );
  } finally {
    // A traced prompt would outlive the document.
    for (const event of report.events) if (event.method === 'model.call') delete event.content.prompt;
  }
  await client.call('commitReading', { ...report, reading: job.payload, items, next: place + passages.length });
}
