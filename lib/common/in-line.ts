const lastInLine = new Map<string | object, Promise<unknown>>();

/** Starts `work` once all that was asked for earlier in the same line has ended. */
export function inLine<Result>(line: string | object, work: () => Promise<Result>): Promise<Result> {
  const result = (lastInLine.get(line) ?? Promise.resolve()).then(work);
  const ended = result.catch(() => {});
  lastInLine.set(line, ended);
  void ended.then(() => lastInLine.get(line) === ended && lastInLine.delete(line));
  return result;
}
