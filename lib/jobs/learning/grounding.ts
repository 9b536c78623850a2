import type { JsonObject } from '../../common/json';
import { qualifiedName } from '../../graph/model/names';
import { describeItem } from '../../graph/model/parse-items';
import { namesSpeaker } from '../../graph/model/speaker';
import type { DroppedItem, EntityItem, GraphItems, NoteItem, RelationshipItem } from '../../graph/model/types';
import type { Reading } from './extraction-turn';
import { Witness } from './witness';

const REASONS = {
  unstated: 'The turn does not state it.',
  borrowed: "Its evidence is not the user's words in this turn.",
  invented: 'It has a name that the conversation does not.',
  asked: 'The turn only asks about it.',
  example: "It is a copy of the prompt's example.",
};
type Objection = keyof typeof REASONS | undefined;

/** The prompt asks for "Assistant", which models translate. */
const ABOUT_ASSISTANT = /^(\p{L}{1,3}[ '’])?(ass?ist|asyst|ассистент|助手|助理|アシスタント)/iu;

/** "Kim (neighbour)": the qualifier is the model's word, and need not occur. */
function withoutQualifier(name: string): string {
  return name.replace(/(?<=.) \([^()]*\)$/, '');
}

function valuesOf(properties: JsonObject): string[] {
  return Object.entries(properties).map(([key, value]) => (value === null ? key : String(value)));
}

/** Keeps the items that the turn really states, which keeps out what the model invented or merely read. */
export function groundItems(
  items: Required<GraphItems>,
  reading: Reading,
  drop: (dropped: DroppedItem) => void,
): Required<GraphItems> {
  const witness = new Witness(reading);
  const othersIn = (names: string[]): string[] =>
    names.filter((name) => !namesSpeaker(name, reading.speaker)).map(withoutQualifier);
  const isSaid = (phrase: string): boolean => witness.own.has(phrase);
  const isReal = (name: string): boolean => !othersIn([name]).some((other) => witness.isInvented(other));

  function toStatement(named: string[], values: string[], evidence = ''): Objection {
    const names = othersIn(named);
    if (!named.every(isReal)) return 'invented';
    if (witness.isBorrowed(evidence)) return 'borrowed';
    if (!isSaid(evidence)) {
      // Small models misquote. An item about the speaker alone has no name to look for, so its values stand in.
      const wanted = names.length > 0 ? names : values;
      return wanted.length > 0 && wanted.every(isSaid) ? undefined : 'unstated';
    }
    // "Where do I work?" must not say again what is known, while "What can my cat Miso eat?" does tell of a cat.
    const saysNoName = [...names, ...values].every((phrase) => !isSaid(phrase) && witness.own.shareOf(phrase) === 0);
    return saysNoName && witness.isOnlyAsked(evidence) ? 'asked' : undefined;
  }

  function toNote(note: NoteItem): Objection {
    const { kind, text, ends, evidence = '' } = note;
    if (kind === 'event' && !ends && ABOUT_ASSISTANT.test(text) && witness.supports(witness.reply, note))
      return undefined;
    if (witness.isBorrowed(evidence)) return 'borrowed';
    if (kind === 'event' && ends && evidence && witness.isOnlyAsked(evidence)) return 'asked';
    // A wish steers every later answer, so no tool's result and no reply may make one.
    if (kind === 'event') return witness.supports(witness.own, note) ? undefined : 'unstated';
    const isWished = evidence ? witness.supports(witness.message, note) : witness.message.shareOf(text) > 0;
    return isWished ? undefined : 'unstated';
  }

  function keep<Item extends object>(
    list: Item[],
    label: (item: Item) => unknown,
    test: (item: Item) => Objection,
  ): Item[] {
    return list.filter((item) => {
      const objection = witness.copiesExample(item) ? 'example' : test(item);
      if (objection) drop({ item: describeItem(label(item)), reason: REASONS[objection] });
      return !objection;
    });
  }

  function withOwnValues<Item extends EntityItem | RelationshipItem>(item: Item): Item {
    const pairs = keep(
      Object.entries(item.properties),
      (pair) => pair,
      ([, value]) => (typeof value !== 'boolean' && isReplyOnly(String(value ?? '')) ? 'borrowed' : undefined),
    );
    return { ...item, properties: Object.fromEntries(pairs) };
  }
  // "No" is how the prompt asks for a denial to be written, whoever else said the word.
  const isReplyOnly = (value: string): boolean => !/^(yes|no)$/i.test(value) && witness.isOnlyInReply(value);

  const keepTriples = (list: RelationshipItem[]): RelationshipItem[] =>
    keep(
      list,
      ({ source, type, target }) => [source, type, target],
      ({ source, target, properties, evidence }) => toStatement([source, target], valuesOf(properties), evidence),
    ).map(withOwnValues);
  const saysSomething = (entity: EntityItem): boolean =>
    othersIn([qualifiedName(entity)]).length + valuesOf(entity.properties).length > 0;

  return {
    entities: keep(items.entities.filter(saysSomething), qualifiedName, (entity) =>
      toStatement([qualifiedName(entity)], valuesOf(entity.properties), entity.evidence),
    ).map(withOwnValues),
    relationships: keepTriples(items.relationships),
    retractions: keepTriples(items.retractions),
    renames: keep(
      items.renames,
      ({ from, to }) => [from, to],
      ({ from, to, evidence }) => (isReal(from) ? toStatement([to], [], evidence) : 'invented'),
    ),
    notes: keep(items.notes, ({ text }) => text, toNote).map((note) => ({ ...note, about: note.about.filter(isReal) })),
  };
}
