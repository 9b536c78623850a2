import * as stopword from 'stopword';
import { foldLoosely } from '../words';

let languages: Set<string>[] | undefined;

/** Those of the folded words that are stop words in the language which has the most of them. */
export function commonWordsAmong(words: string[]): Set<string> {
  languages ??= Object.values(stopword).flatMap((list: unknown) =>
    Array.isArray(list) ? [new Set(foldLoosely(list.join('\n')).split('\n'))] : [],
  );
  const found = languages.map((language) => words.filter((word) => language.has(word)));
  return new Set(found.reduce((most, own) => (own.length > most.length ? own : most), []));
}
