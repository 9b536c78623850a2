import { AgentError, messageOf } from '../../common/agent-error';
import { batchesOf } from '../../common/batches';
import { groupBy } from '../../common/collections';
import { groupOfSession } from '../../common/ids';
import { formatCount } from '../../common/limits';
import type { Storage } from '../../storage/storage';
import type { Db } from '../../storage/tables';
import { nameKey } from '../model/names';
import { addItem, givenItems, noItems, unreadKeys } from '../model/parse-items';
import { qualifyNames } from '../model/qualify-names';
import type { GraphItems, NoteItem, RelationshipItem, Source } from '../model/types';
import { type Merge, type MergeCounts, mergeGraph } from './merge-graph';

/** SQLite has one connection, so every turn waits for a step to end. */
const ITEMS_PER_STEP = 200;
/** Of one source and exclusive type: each is compared with that whole history. */
const MOVES_PER_STEP = 50;
const LISTED_KEYS = 20;

type Items = Required<GraphItems>;

/** `ignored` names the keys that nothing reads. */
export type MergeResult = MergeCounts & { ignored?: string[] };

function sizeOf(items: Items): number {
  return Object.values(items).reduce((size, list) => size + list.length, 0);
}

async function parseInSteps(storage: Storage, lists: Record<string, unknown>, ignored: Set<string>): Promise<Items> {
  const items = noItems();
  let parsed = 0;
  for (const given of givenItems(lists, 'payload.')) {
    addItem(items, given);
    for (const key of unreadKeys(given)) ignored.add(`${given.list}[].${key}`);
    if (++parsed % ITEMS_PER_STEP === 0) await storage.breathe();
  }
  return qualifyNames(items);
}

/** Targets that are stated together stay in one step, or the later ones would replace the earlier. */
function* relationshipSteps(relationships: RelationshipItem[], exclusive: string[]): Generator<RelationshipItem[]> {
  const historyOf = ({ source, type }: RelationshipItem): string => `${nameKey(source)}\n${type}`;
  const moments = groupBy(relationships, (item) =>
    exclusive.includes(item.type) ? `${historyOf(item)} ${item.validFrom} ${item.validTo}` : item,
  );
  const moves = new Map<string, number>();
  let step: RelationshipItem[] = [];
  for (const moment of moments.values()) {
    step = step.concat(moment);
    const first = moment[0]!;
    const history = historyOf(first);
    if (exclusive.includes(first.type)) moves.set(history, (moves.get(history) ?? 0) + 1);
    if (step.length < ITEMS_PER_STEP && (moves.get(history) ?? 0) < MOVES_PER_STEP) continue;
    moves.clear();
    yield step.splice(0);
  }
  if (step.length > 0) yield step;
}

/** What is withdrawn stays in one step with what takes its place. */
function* noteSteps(notes: NoteItem[]): Generator<NoteItem[]> {
  const step: NoteItem[] = [];
  for (const [index, note] of notes.entries()) {
    const isReplaced = note.ends && notes[index + 1]?.ends === false;
    if (step.push(note) >= ITEMS_PER_STEP && !isReplaced) yield step.splice(0);
  }
  if (step.length > 0) yield step;
}

/** In the order in which one merge takes them. */
function stepsOf(items: Items, exclusive: string[]): Items[] {
  if (sizeOf(items) <= ITEMS_PER_STEP) return [items];
  const steps = <List extends keyof Items>(list: List, all: Items[List][number][]): Items[] =>
    [...batchesOf(all, ITEMS_PER_STEP)].map((some) => ({ ...noItems(), [list]: some }));
  const { renames, entities, relationships, retractions, notes } = items;
  return [
    ...steps('renames', renames),
    ...steps('entities', [...entities.filter(({ sameAs }) => !sameAs), ...entities.filter(({ sameAs }) => sameAs)]),
    ...steps(
      'retractions',
      retractions.filter(({ wrong }) => wrong),
    ),
    ...[...relationshipSteps(relationships, exclusive)].map((some) => ({ ...noItems(), relationships: some })),
    ...steps(
      'retractions',
      retractions.filter(({ wrong }) => !wrong),
    ),
    ...[...noteSteps(notes)].map((some) => ({ ...noItems(), notes: some })),
  ];
}

function refusal(error: unknown, done: number): unknown {
  if (!(error instanceof AgentError) || !['invalid-input', 'limit-exceeded'].includes(error.code)) return error;
  const outcome =
    done === 0
      ? 'Nothing was merged.'
      : `${formatCount(done)} items were merged before it; sending them again adds nothing.`;
  return new AgentError(error.code, `${messageOf(error)} ${outcome}`);
}

function checkWisher({ userId, sessionId }: Source): void {
  if (userId !== null || (sessionId !== null && groupOfSession(sessionId) === null)) return;
  const remedy = sessionId === null ? 'Set msg.userId or msg.sessionId.' : 'Set msg.userId to the member.';
  throw new AgentError('invalid-input', `A wish belongs to someone. ${remedy}`);
}

/** A flow's items. All are checked before any is merged. */
export async function mergeInSteps(
  storage: Storage,
  { lists, unread, ...merge }: Omit<Merge, 'items'> & { lists: Record<string, unknown>; unread: string[] },
): Promise<MergeResult> {
  const ignored = new Set(unread);
  const all = await parseInSteps(storage, lists, ignored);
  if (all.notes.some(({ kind }) => kind === 'wish')) checkWisher(merge.source);
  const steps = stepsOf(all, merge.exclusiveRelations);
  const total: MergeCounts = { entities: 0, relationships: 0, updated: 0, ended: 0 };
  const seen = new Set<string>();
  let done = 0;
  for (const items of steps) {
    async function mergeStep(tx: Db): Promise<MergeCounts> {
      const { counts, dropped } = await mergeGraph(storage, tx, { ...merge, items }, seen);
      if (dropped[0]) throw new AgentError('invalid-input', `${dropped[0].item} was refused. ${dropped[0].reason}`);
      return counts;
    }
    if (done > 0) await storage.breathe();
    // The last commit waits for the disk, and takes the earlier ones with it.
    const committed = items === steps.at(-1) ? storage.transaction(mergeStep) : storage.unsyncedTransaction(mergeStep);
    const counts = await committed.catch((error: unknown) => Promise.reject(refusal(error, done)));
    for (const [name, count] of Object.entries(counts) as [keyof MergeCounts, number][])
      total[name] = (total[name] ?? 0) + count;
    done += sizeOf(items);
  }
  return ignored.size > 0 ? { ...total, ignored: [...ignored].slice(0, LISTED_KEYS) } : total;
}
