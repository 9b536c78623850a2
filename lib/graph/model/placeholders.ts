const PLACEHOLDER =
  /^(unknown|unspecified|undefined|null|n\/a|tbd|not (known|specified|mentioned|stated|provided)|\?+)$/i;

/** What is written where nothing is known. "None" is not among them: it is a true answer to "Any allergies?". */
export function isPlaceholder(value: unknown): boolean {
  return typeof value === 'string' && PLACEHOLDER.test(value.trim());
}
