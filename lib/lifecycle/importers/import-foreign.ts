import type { ActionRequest } from '../../actions/action-request';
import { storeMessages } from '../../actions/add-messages';
import { graphActions } from '../../actions/graph-actions';
import { conversationWith } from '../../agent/agent-handle';
import { AgentError, InternalError, toAgentError } from '../../common/agent-error';
import { callerOf, groupOfSession } from '../../common/ids';
import { formatCount } from '../../common/limits';
import { readForeignFile } from './foreign-file';
import type { ForeignMessage, Intake } from './foreign-record';
import { type Ids, type Importer, type ImportPlan, planImport } from './import-plan';
import type { ImportPreview, ImportResult } from './import-report';
import { Survey } from './survey';

/** SQLite has one connection, so every turn waits for a step to end. */
const MESSAGES_PER_STEP = 50;
const CHARS_PER_STEP = 50_000;
const REPORT_EVERY = 200;

type Taken = Required<Pick<ImportResult, 'facts' | 'events' | 'entities' | 'relationships' | 'notes'>>;
type Addressed = ForeignMessage & { sessionId?: string };

function requestOf({ agent, learn }: Importer, ids: Ids, payload: unknown): ActionRequest {
  return { agent, learn, payload, givenIds: () => ids, caller: () => callerOf(ids.sessionId, ids.userId) };
}

/** Reads the file a second time, for its messages alone. A step ends only before a question, so no turn is split. */
async function* messageSteps(file: string, ownSessions: boolean): AsyncGenerator<Addressed[]> {
  const read: Addressed[][] = [];
  const pass = (): void => {};
  const intake: Intake = {
    conversation: (sessionId, messages) =>
      void read.push(
        messages.map((message) =>
          ownSessions ? { ...message, sessionId } : { ...message, id: `${sessionId.slice(-50)}:${message.id}` },
        ),
      ),
    fact: pass,
    graphItem: pass,
    skip: pass,
    ignoreRest: pass,
  };
  let step: Addressed[] = [];
  let chars = 0;
  for await (const _format of readForeignFile(file, intake)) {
    for (const message of read.splice(0).flat()) {
      if (message.role === 'user' && (step.length >= MESSAGES_PER_STEP || chars >= CHARS_PER_STEP)) {
        yield step;
        [step, chars] = [[], 0];
      }
      step.push(message);
      chars += message.text.length;
    }
  }
  if (step.length > 0) yield step;
}

async function addMessages(importer: Importer, file: string, total: number, taken: Taken): Promise<void> {
  const ids = importer.givenIds();
  // Under Session scope, a session reads only itself, so one that is named takes all conversations.
  const isNamed = ids.sessionId !== null && importer.agent.settings.memory.scope === 'session';
  let done = 0;
  for await (const step of messageSteps(file, !isNamed && groupOfSession(ids.sessionId) === null)) {
    // Nobody may ever go on with these sessions, and each summary would cost a call of the model.
    taken.events += (await storeMessages(requestOf(importer, ids, step), { summarize: false })).stored;
    importer.onProgress?.({ step: 'importing', done: (done += step.length), total });
  }
}

async function apply(importer: Importer, file: string, survey: Survey, plan: ImportPlan, taken: Taken): Promise<void> {
  const { agent } = importer;
  // The graph first: it alone may still refuse, for a name that fits several stored entities.
  if (plan.preview.found.entities) {
    const lists = Object.entries(survey.graph).map(([list, entries]) => [list, entries.map(({ item }) => item)]);
    const merge = requestOf(importer, plan.graphIds, Object.fromEntries(lists));
    const { entities, relationships, notes = 0 } = await graphActions['graph.merge'](merge);
    Object.assign(taken, { entities, relationships, notes });
  }
  for (const { caller, changed, added } of plan.facts.filter((own) => own.changed.length > 0)) {
    await agent.client.call('setFacts', { ...conversationWith(agent, caller), facts: changed });
    taken.facts += added;
  }
  if (survey.messages > 0) await addMessages(importer, file, survey.messages, taken);
  agent.wake();
}

function surveyOf({ agent, onProgress }: Importer, file: string): Promise<Survey> {
  return Survey.of(file, agent.settings.memory.redactSecrets, (done) => {
    if (done % REPORT_EVERY === 0) onProgress?.({ step: 'checking', done });
  });
}

export async function previewForeign(importer: Importer, file: string): Promise<ImportPreview> {
  return (await planImport(importer, await surveyOf(importer, file))).preview;
}

/** Checks the whole file, then stores it in steps, between which turns go on. */
export async function importForeign(importer: Importer, file: string): Promise<ImportResult> {
  const survey = await surveyOf(importer, file);
  const plan = await planImport(importer, survey);
  const taken: Taken = { facts: 0, events: 0, entities: 0, relationships: 0, notes: 0 };
  await apply(importer, file, survey, plan, taken).catch((thrown: unknown) => {
    const error = toAgentError(thrown);
    const stored = Object.values(taken).reduce((sum, count) => sum + count);
    if (error instanceof InternalError || stored === 0) throw error;
    throw new AgentError(
      error.code,
      `The import stopped after ${formatCount(stored)} new items. ${error.message} Import the file again to complete it.`,
    );
  });
  const merged = Object.entries(plan.preview.found)
    .map(([kind, count]) => [kind, count - taken[kind as keyof Taken]] as const)
    .filter(([, count]) => count > 0);
  return { ...plan.preview, ...taken, merged: Object.fromEntries(merged) };
}
