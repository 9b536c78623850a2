import type { Json } from '../../common/json';
import type { ImportFormat } from './import-report';

/** One entry of a file: a line, a row, or an item of a list. */
export interface ForeignRecord {
  /** As in `line 3` or `relations[2]`. */
  place: string;
  /** The list that it is in, if that has a name. */
  list?: string;
  value: unknown;
}

export interface ForeignMessage {
  id: string;
  role: 'user' | 'assistant';
  text: string;
  time: string | undefined;
}

/** Takes what the readers make of a file's records. Whatever it throws skips the record. */
export interface Intake {
  conversation(id: string, messages: ForeignMessage[]): void;
  /** `owner` is the user that the file names. */
  fact(fact: { key: string; kind?: string; value: Json }, owner: string | null, place: string): void;
  /** As `graph.merge` takes it. */
  graphItem(list: 'entities' | 'relationships', item: Record<string, unknown>, place: string): void;
  skip(reason: string, place: string): void;
  /** Reports the keys of `value` that hold something and are not among those `read`. */
  ignoreRest(prefix: string, value: object, read: string[]): void;
}

/** Knows one shape of record. */
export interface RecordReader {
  format: ImportFormat;
  recognises(value: Record<string, unknown>, list: string | undefined): boolean;
  read(value: Record<string, unknown>, place: string, intake: Intake): void;
}
