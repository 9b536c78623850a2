/** As "2026-03-04T17:30:00.000", in the machine's zone, which is also that of the prompt's date line. */
export function localTime(time: Date | string): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, -1);
}

export function localDay(time: Date | string): string {
  return localTime(time).slice(0, 10);
}
