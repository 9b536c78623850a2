import { wordsOf } from '../../common/words';
import { nameKey } from '../../graph/model/names';
import { describeItem } from '../../graph/model/parse-items';
import { namesSpeaker } from '../../graph/model/speaker';
import type { DroppedItem, EntityItem, ExtractionTurn, GraphItems, RelationshipItem } from '../../graph/model/types';

/** "tomato" occurs in "tomatoes", but "Al" not in "also", nor "Pump 1" in "Pump 12". */
const ENDING = { afterLetters: 4, letters: 2 };

/** What a model writes where it knows no name. Evidence cannot vouch for these, nor for the names of our example. */
const PLACEHOLDER = /^(unknown|unspecified|not (specified|mentioned|stated)|none|null|n\/a|\?+)$/i;

/** Whether a phrase occurs in the text from the start of a word, ignoring case, spacing and punctuation. */
function searchIn(text: string): (phrase: string) => boolean {
  const words = wordsOf(text);
  const joined = words.join('');
  const boundaries = new Set([0]);
  words.reduce((offset, word) => (boundaries.add(offset + word.length), offset + word.length), 0);
  return (phrase) => {
    const wanted = wordsOf(phrase).join('');
    if (!wanted) return false;
    const slack = wanted.length >= ENDING.afterLetters && /\p{L}$/u.test(wanted) ? ENDING.letters : 0;
    for (let at = joined.indexOf(wanted); at >= 0; at = joined.indexOf(wanted, at + 1)) {
      const ends = Array.from({ length: slack + 1 }, (_, more) => at + wanted.length + more);
      if (boundaries.has(at) && ends.some((end) => boundaries.has(end))) return true;
    }
    return false;
  };
}

/** Keeps the items that the turn really states, which keeps out what the model invented or merely read. */
export function groundItems(
  items: GraphItems,
  turn: ExtractionTurn,
  exampleNames: string[],
): { items: GraphItems; dropped: DroppedItem[] } {
  const texts = [turn.message, ...turn.toolResults.map(({ text }) => text), turn.learnFromReplies ? turn.reply : ''];
  // A tool's result is often JSON, in which a line break would join an "n" to the next word.
  const searches = texts.flatMap((text) => [searchIn(text), searchIn(text.replace(/\\[nrt]/g, ' '))]);
  const occurs = (phrase: string): boolean => searches.some((search) => search(phrase));
  const dropped: DroppedItem[] = [];

  function isGrounded(item: EntityItem | RelationshipItem): boolean {
    const all = 'name' in item ? [item.name] : [item.source, item.target];
    const names = all.filter((name) => !namesSpeaker(name, turn.speaker));
    // An item about the speaker alone has no name to look for, so its values stand in.
    const wanted = names.length > 0 ? names : Object.values(item.properties).map(String);
    const isFiller = names.some(
      (name) => (PLACEHOLDER.test(name) || exampleNames.includes(nameKey(name))) && !occurs(name),
    );
    if ((!isFiller && occurs(item.evidence ?? '')) || (wanted.length > 0 && wanted.every(occurs))) return true;
    const saysNothing = 'name' in item && wanted.length === 0;
    const what = 'name' in item ? item.name : [item.source, item.type, item.target];
    if (!saysNothing) dropped.push({ item: describeItem(what), reason: 'The turn does not state it.' });
    return false;
  }

  const { entities, relationships, retractions } = items;
  return {
    items: {
      entities: entities.filter(isGrounded),
      relationships: relationships.filter(isGrounded),
      retractions: retractions.filter(isGrounded),
    },
    dropped,
  };
}
