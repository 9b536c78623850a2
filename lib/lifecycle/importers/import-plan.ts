import type { ActionRequest } from '../../actions/action-request';
import { admittedConversation, type AgentHandle } from '../../agent/agent-handle';
import { allFacts } from '../../agent/all-facts';
import { recalls } from '../../agent/prompt/supply-memory';
import { AgentError } from '../../common/agent-error';
import { distinct, groupBy } from '../../common/collections';
import { type Caller, callerOf } from '../../common/ids';
import { formatCount, LIMITS } from '../../common/limits';
import { DAY_MS } from '../../common/parse-time';
import { graphScopeOf } from '../../memory/audience';
import type { Fact } from '../../memory/facts/fact-rules';
import type { ImportPreview } from './import-report';
import type { Survey } from './survey';
import { refusal } from './text-file';
import { unreadWarnings } from './unread-warnings';

/** Who imports. With a user id, nothing is written to any other user. */
export type Importer = Pick<ActionRequest, 'agent' | 'givenIds' | 'learn' | 'onProgress'>;

export type Ids = ReturnType<Importer['givenIds']>;

/** Where the things in a file go. */
export interface ImportPlan {
  preview: ImportPreview;
  /** For each owner, the facts that differ from what is stored, and how many of them are new. */
  facts: { caller: Caller; changed: Fact[]; added: number }[];
  graphIds: Ids;
}

const hasUserScope = ({ settings }: AgentHandle): boolean => settings.memory.scope === 'user';

function userRequired(what: string): AgentError {
  return new AgentError(
    'user-required',
    `Nothing was imported. This agent keeps ${what} for each user, and the file does not say whose they are. Give a user id.`,
  );
}

/** Memories of several users are never put together. */
function checkOwners({ agent, givenIds }: Importer, owners: string[]): void {
  if (owners.length <= 1 || (hasUserScope(agent) && givenIds().userId === null)) return;
  const remedy = hasUserScope(agent) ? 'Import it with no user id' : 'Give the memory User scope';
  throw refusal(
    `The file holds the memories of ${formatCount(owners.length)} users. ${remedy}, so that each keeps their own.`,
  );
}

async function planFacts({ agent, givenIds }: Importer, survey: Survey): Promise<ImportPlan['facts']> {
  const { sessionId, userId } = givenIds();
  const plans: ImportPlan['facts'] = [];
  for (const [user, own] of groupBy(survey.facts, ({ owner }) => userId ?? (hasUserScope(agent) ? owner : null))) {
    const caller = callerOf(sessionId, user);
    const stored = await allFacts(agent.client, admittedConversation(agent, caller));
    const values = new Map(stored.map(({ key, value }) => [key, value]));
    const latest = [...new Map(own.map(({ fact }) => [fact.key, fact])).values()];
    const added = latest.filter(({ key }) => !values.has(key)).length;
    if (stored.length + added > LIMITS.factsInScope) {
      const limit = formatCount(LIMITS.factsInScope);
      throw new AgentError(
        'limit-exceeded',
        `Nothing was imported. One session or user can have at most ${limit} facts.`,
      );
    }
    plans.push({ caller, added, changed: latest.filter(({ key, value }) => values.get(key) !== value) });
  }
  return plans;
}

function skipOwnerless(survey: Survey): void {
  if (survey.facts.length > 0 && survey.facts.every(({ owner }) => owner === null)) throw userRequired('facts');
  for (const entry of survey.facts.splice(0)) {
    if (entry.owner === null) survey.skip('It has no user_id, and this agent keeps facts for each user.', entry.place);
    else survey.facts.push(entry);
  }
}

/** Mem0's relations are a user's, but do not say whose. They must not land where everyone reads. */
function graphIdsFor({ agent, givenIds }: Importer, survey: Survey, owners: string[]): Ids {
  const given = givenIds();
  const { memory, graphScope } = agent.settings;
  if (survey.graph.entities.length + survey.graph.relationships.length === 0) return given;
  if (given.userId !== null) return given;
  if (owners.length > 1) {
    for (const { place } of survey.graph.relationships.splice(0))
      survey.skip('The file has several users, and does not say whose relation it is.', place);
  }
  const isByUser = graphScopeOf({ scope: memory.scope, graphScope }) === 'user';
  if (isByUser && owners.length !== 1 && given.sessionId !== null) throw userRequired('graph items');
  return (isByUser || hasUserScope(agent)) && owners.length === 1 ? { ...given, userId: owners[0] ?? null } : given;
}

function messageWarnings({ agent, givenIds }: Importer, { messages, oldestMessage }: Survey): (string | false)[] {
  const { retentionDays } = agent.settings;
  if (messages === 0) return [];
  return [
    !recalls(agent) && 'This agent will not search these conversations, because its recall is off. Turn it on.',
    !hasUserScope(agent) &&
      givenIds().sessionId === null &&
      'Each conversation becomes a session of its own, and under Session scope no other session reads it. Give the memory User scope, or give a session id.',
    retentionDays > 0 &&
      Date.parse(oldestMessage ?? '') < Date.now() - retentionDays * DAY_MS &&
      `Messages older than ${retentionDays} days will be deleted again, because of the memory's retention.`,
  ];
}

function warningsFor(importer: Importer, survey: Survey): string[] {
  const { memory, graphScope, graphEnabled } = importer.agent.settings;
  const { rivals, found } = survey;
  return [
    ...unreadWarnings(found.entities ? ['graph'] : [], { scope: memory.scope, graphScope, graphEnabled }),
    ...messageWarnings(importer, survey),
    rivals.length > 0 &&
      `Some records contradict an earlier one of the same name (${formatCount(rivals.length)}, the first at ${rivals[0]}). The first type and the last values are kept. To keep them apart, give relationships a "key" and entities a "qualifier".`,
  ].filter((warning) => warning !== false);
}

/** Throws for whatever would stop the import halfway. */
export async function planImport(importer: Importer, survey: Survey): Promise<ImportPlan> {
  const { agent } = importer;
  const { sessionId, userId } = importer.givenIds();
  admittedConversation(agent, callerOf(sessionId, userId));
  const owners = distinct(survey.facts.flatMap(({ owner }) => owner ?? []));
  checkOwners(importer, owners);
  if (hasUserScope(agent) && userId === null) {
    if (survey.messages > 0) throw userRequired('conversations');
    skipOwnerless(survey);
  }
  const graphIds = graphIdsFor(importer, survey, owners);
  const facts = await planFacts(importer, survey);
  const { format, found, skipped, ignored } = survey;
  return { facts, graphIds, preview: { format, found, skipped, ignored, warnings: warningsFor(importer, survey) } };
}
