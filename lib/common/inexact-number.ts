const STRING_OR_NUMBER = /"(?:[^"\\]|\\.)*"|-?\d[\d.]*(?:e[+-]?\d+)?/gi;

function significantDigits(number: string): string {
  return number
    .replace(/e.*/i, '')
    .replace(/\D/g, '')
    .replace(/^0+|0+$/g, '');
}

/** The first number in valid JSON text that parsing would change, such as a 19-digit id or 1e999. */
export function inexactNumberIn(json: string): string | undefined {
  const numbers = json.match(STRING_OR_NUMBER)?.filter((token) => !token.startsWith('"'));
  return numbers?.find((typed) => significantDigits(typed) !== significantDigits(String(Number(typed))));
}
