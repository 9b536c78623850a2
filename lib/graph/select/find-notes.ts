import { compareText, distinct, topKeys } from '../../common/collections';
import { gistOf } from '../../common/text';
import type { Conversation } from '../../memory/memory-ref';
import { fuse } from '../../memory/vectors/fuse';
import { closestNotes } from '../../memory/vectors/graph-vectors';
import type { Meaning } from '../../memory/vectors/meaning';
import type { Storage } from '../../storage/storage';
import type { Note } from '../model/records';
import { identityTerms, namesakeTerms, wordTermsOf } from '../store/entity-terms';
import { type InLayer, readNotes } from '../store/read-records';
import { filedUnder } from '../store/term-lookup';
import type { Seed } from './find-seeds';
import { layersOf, Naming } from './naming';

const MAX_TERMS = 40;
/** How many of the latest notes are looked at for each term, over all layers. */
const NOTES_PER_TERM = 400;
const LEAST_PER_LAYER = 25;
const CANDIDATES = 60;
const CLOSEST = 10;
/** Beside the weight of a relationship, which is 1 when its source is named. */
const WEIGHT = { allWords: 4, about: 0.7 };

interface NoteQuestion {
  query: string;
  meaning?: Meaning;
}

/** The terms under which the notes about an entity are filed. A note may name a namesake without its qualifier. */
export function noteTermsOf(entity: Seed['entity']): string[] {
  return [...identityTerms(entity), ...namesakeTerms(entity).map((term) => `=${term.slice(1)}`)];
}

/** The events that share words or meaning with the question, or are about its entities. The best first, then the latest. */
export async function findNotes(
  storage: Storage,
  layerIds: string[],
  { query, meaning }: NoteQuestion,
  seeds: Seed[],
): Promise<Map<InLayer<Note>, number>> {
  const all = wordTermsOf(gistOf(query));
  const words = distinct([...all.slice(0, MAX_TERMS / 2), ...all.slice(-MAX_TERMS / 2)]);
  const aboutWeights = new Map(
    seeds.toReversed().flatMap(({ entity, weight }) => noteTermsOf(entity).map((term) => [term, weight])),
  );
  const limit = Math.max(LEAST_PER_LAYER, Math.ceil((2 * NOTES_PER_TERM) / layerIds.length));
  const filed = await filedUnder(
    storage,
    '_am_note_terms',
    layerIds,
    [...words, ...aboutWeights.keys()],
    Math.min(limit, NOTES_PER_TERM),
  );
  const [byWords, about] = [new Map<string, number>(), new Map<string, number>()];
  for (const { term, ids } of filed) {
    const [aboutWeight, rarity] = [aboutWeights.get(term), 1 / Math.log2(1 + ids.length) ** 0.5];
    for (const id of ids) {
      if (aboutWeight === undefined) byWords.set(id, (byWords.get(id) ?? 0) + rarity);
      else about.set(id, Math.max(about.get(id) ?? 0, aboutWeight));
    }
  }
  const best = [...byWords.values()].reduce((most, score) => Math.max(most, score), 1);
  const scores = new Map([...about].map(([id, weight]) => [id, weight * WEIGHT.about]));
  for (const [id, score] of byWords) scores.set(id, (scores.get(id) ?? 0) + WEIGHT.allWords * (score / best) ** 2);
  const fused = fuse(scores, await closestNotes(storage, layerIds, meaning, CLOSEST));
  const notes = (await readNotes(storage, topKeys(fused, CANDIDATES))).filter(({ ended }) => !ended);
  const scoreOf = ({ id }: Note): number => fused.get(id) ?? 0;
  notes.sort((a, b) => scoreOf(b) - scoreOf(a) || compareText(b.time ?? b.statedAt, a.time ?? a.statedAt));
  return new Map(notes.map((note) => [note, scoreOf(note)]));
}

/** For a search of the caller's memory. `teller` is whom the text means by "the user", where that may be another. */
export async function searchNotes(
  storage: Storage,
  { memory, audience, ...question }: Conversation & NoteQuestion,
  limit: number,
): Promise<{ text: string; time: string; teller?: string }[]> {
  const layers = layersOf(memory.agentId, audience.graph.reads);
  const naming = new Naming(layers, { userId: audience.caller.userId, name: null });
  const found = [...(await findNotes(storage, [...layers.keys()], question, [])).keys()];
  return found
    .slice(0, limit)
    .map((note) => ({ text: note.text, time: note.time ?? note.statedAt, teller: naming.teller(note) }));
}
