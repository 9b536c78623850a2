export type Check =
  'one outcome' | 'stored' | 'jobs ended' | 'isolation' | 'attachments' | 'integrity' | 'no other error' | 'coverage';

const SHOWN_FAILURES = 5;

/** What a run counted, and which checks it broke. */
export class Findings {
  private readonly counts = new Map<string, number>();
  private readonly failures = new Map<Check, string[]>();

  get passed(): boolean {
    return this.failures.size === 0;
  }

  count(name: string, amount = 1): void {
    this.counts.set(name, this.countOf(name) + amount);
  }

  countOf(name: string): number {
    return this.counts.get(name) ?? 0;
  }

  fail(check: Check, detail: string): void {
    const details = this.failures.get(check) ?? [];
    details.push(detail);
    this.failures.set(check, details);
  }

  toString(): string {
    const counts = [...this.counts.keys()].sort().map((name) => `${String(this.countOf(name)).padStart(8)}  ${name}`);
    const failures = [...this.failures].flatMap(([check, details]) => [
      `FAILED "${check}", ${details.length} times:`,
      ...details.slice(0, SHOWN_FAILURES).map((detail) => `  ${detail}`),
    ]);
    return [...counts, ...(this.passed ? ['Every check passed.'] : failures)].join('\n');
  }
}
