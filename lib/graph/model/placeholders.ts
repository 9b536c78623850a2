/** The extractor keeps the user's language. */
const UNKNOWN =
  'unknown|unbekannt|inconnue?|desconocid[oa]|desconhecid[oa]|sconosciut[oa]|onbekend|неизвестно|未知|不明';
const PLACEHOLDER = new RegExp(
  `^(${UNKNOWN}|unspecified|undefined|null|n/a|tbd|not (known|given|specified|mentioned|stated|provided)|[?]+)$`,
  'i',
);

/** What is written where nothing is known. "None" is not among them: it is a true answer to "Any allergies?". */
export function isPlaceholder(value: unknown): boolean {
  return typeof value === 'string' && PLACEHOLDER.test(value.trim());
}
