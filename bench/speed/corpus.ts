// Made-up text whose words follow Zipf's law, as in a real language. The same index always gives the same text.

export interface Message {
  role: 'user' | 'assistant';
  text: string;
}

export interface Triple {
  source: string;
  type: string;
  target: string;
}

const SYLLABLES = [...'bdfgklmnprtvz'].flatMap((consonant) => [...'aiou'].map((vowel) => consonant + vowel));
const FILLERS = ['the', 'a', 'and', 'of', 'to', 'in', 'is', 'that', 'it', 'for', 'with', 'was'];
const VOCABULARY = 20_000;
const WORDS_IN_A_MESSAGE = 12;
const RELATION_TYPES = 200;

/** Numbers in [0, 1) from the seed, by Mulberry32. */
function randomFrom(seed: number): () => number {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
}

/** A rank below `size`. The head of the distribution is left out: in a language those are the stop words. */
function zipf(random: () => number, size: number, head: number): number {
  return Math.floor(head * ((size + head) / head) ** random()) - head;
}

function wordAt(rank: number): string {
  const { length } = SYLLABLES;
  return [1, length, length ** 2].map((place) => SYLLABLES[Math.floor(rank / place) % length]).join('');
}

function wordsOf(index: number): string[] {
  const random = randomFrom(index);
  return Array.from({ length: WORDS_IN_A_MESSAGE }, () => wordAt(zipf(random, VOCABULARY, 20)));
}

export function range(length: number, start = 0): number[] {
  return Array.from({ length }, (_, offset) => start + offset);
}

/** 24 words, half of them stop words. Even indexes are the user's. */
export function messageAt(index: number): Message {
  const words = wordsOf(index).map((word, place) => `${FILLERS[(index + place) % FILLERS.length]} ${word}`);
  return { role: index % 2 === 0 ? 'user' : 'assistant', text: `${words.join(' ')}.` };
}

/** A question with four words of the message at `index`. */
export function questionAbout(index: number): string {
  return `What did I say about ${wordsOf(index).slice(0, 4).join(' and ')}?`;
}

export function entityAt(index: number): string {
  return `${wordAt(VOCABULARY + index)} ${wordAt(zipf(randomFrom(index), VOCABULARY, 20))}`;
}

/** Every entity is a source, and a few are the targets of very many. */
export function triplesOf(count: number, entities: number): Triple[] {
  return range(count).map((index) => {
    const random = randomFrom(-2 - index);
    const source = index % entities;
    const target = zipf(random, entities - 1, 2);
    return {
      source: entityAt(source),
      type: `has_${wordAt(zipf(random, RELATION_TYPES, 2))}`,
      target: entityAt(target < source ? target : target + 1),
    };
  });
}
