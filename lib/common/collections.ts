export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

export function getOrSet<Key, Value>(
  map: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  make: () => NoInfer<Value>,
): Value {
  let value = map.get(key);
  if (value === undefined) map.set(key, (value = make()));
  return value;
}

export function distinct<Item>(items: Iterable<Item>): Item[] {
  return [...new Set(items)];
}

/** The keys with the highest scores, highest first. Equals stay in their order. */
export function topKeys<Key>(scores: ReadonlyMap<Key, number>, count: number): Key[] {
  let best: { key: Key; score: number }[] = [];
  let least = -Infinity;
  const highest = (): typeof best => best.sort((a, b) => b.score - a.score).slice(0, count);
  // Of thousands, most cannot beat the best so far, and are never sorted.
  scores.forEach((score, key) => {
    if (score <= least || best.push({ key, score }) <= 2 * count) return;
    best = highest();
    least = best.at(-1)?.score ?? Infinity;
  });
  return highest().map(({ key }) => key);
}

/** Orders text by code unit, the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
