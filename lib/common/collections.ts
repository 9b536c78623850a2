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

/** The keys with the highest scores, highest first. */
export function topKeys<Key>(scores: ReadonlyMap<Key, number>, count: number): Key[] {
  const best: [Key, number][] = [];
  let [least, equals] = [-Infinity, Infinity];
  if (count > 0 && scores.size > 2 * count) {
    // Numbers alone sort many times faster than pairs, so they say which pairs need sorting.
    const highest = new Float64Array([...scores.values()]).sort().subarray(-count);
    least = highest[0]!;
    equals = highest.lastIndexOf(least) + 1;
  }
  scores.forEach((score, key) => {
    if (score > least || (score === least && equals-- > 0)) best.push([key, score]);
  });
  return best
    .sort((a, b) => b[1] - a[1])
    .slice(0, count)
    .map(([key]) => key);
}

/** Orders text by code unit, the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}
