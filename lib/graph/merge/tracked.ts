import { isDeepStrictEqual } from 'node:util';

/** A record before and after. Null is a record that does not exist. */
export type Change<Item> = { before: Item | null; after: Item | null };

/** Records read from the database, and what has become of them. Records are replaced, never changed in place. */
export class Tracked<Item> {
  private readonly stored = new Map<string, Item>();
  private readonly current = new Map<string, Item | null>();

  constructor(private readonly keyOf: (item: Item) => string) {}

  /** False for a record that is here already, whose changes are kept. */
  load(item: Item): boolean {
    const key = this.keyOf(item);
    if (this.current.has(key)) return false;
    this.stored.set(key, item);
    this.current.set(key, item);
    return true;
  }

  get(key: string): Item | undefined {
    return this.current.get(key) ?? undefined;
  }

  isStored(key: string): boolean {
    return this.stored.has(key);
  }

  put(item: Item): Item {
    this.current.set(this.keyOf(item), item);
    return item;
  }

  remove(item: Item): void {
    this.current.set(this.keyOf(item), null);
  }

  values(): Item[] {
    return [...this.current.values()].filter((item) => item !== null);
  }

  changes(): Change<Item>[] {
    return [...this.current]
      .map(([key, after]) => ({ before: this.stored.get(key) ?? null, after }))
      .filter(({ before, after }) => !isDeepStrictEqual(before, after));
  }
}
