/** For a pure function that is called for every word. When full it starts anew, which costs less than keeping an order. */
export function memoized<Value>(max: number, compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    let value = known.get(key);
    if (value !== undefined) return value;
    if (known.size >= max) known.clear();
    known.set(key, (value = compute(key)));
    return value;
  };
}
