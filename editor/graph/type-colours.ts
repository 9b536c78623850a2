/** Mid tones that stand out on both the light and the dark background. */
const PALETTE = [
  '#e8689a',
  '#4d94e8',
  '#3fb583',
  '#eda63a',
  '#9678e0',
  '#2fb5c7',
  '#e5704f',
  '#9bb83e',
  '#b5835f',
  '#c965cf',
  '#7488a6',
  '#c0394f',
  '#2b7f86',
  '#d9cb45',
  '#5a5fd0',
  '#4f8030',
  '#f2a9a0',
  '#8fc7f0',
  '#8c4f9c',
];
const GOLDEN_DEGREES = 137.5;

/** The commonest types look the same in every graph. */
const USUAL: Record<string, number> = { person: 0, organization: 1, place: 2, location: 2 };

/** Gives each type a colour of its own, and keeps it while types come and go. */
export class TypeColours {
  private readonly slots = new Map<string, number>();

  of(type: string): string {
    const slot = this.slots.get(type) ?? this.freeSlot(type);
    this.slots.set(type, slot);
    return PALETTE[slot] ?? `hsl(${Math.round(slot * GOLDEN_DEGREES) % 360} 48% ${slot % 2 ? 48 : 64}%)`;
  }

  private freeSlot(type: string): number {
    const taken = new Set(this.slots.values());
    const usual = Object.hasOwn(USUAL, type) ? USUAL[type]! : undefined;
    if (usual !== undefined && !taken.has(usual)) return usual;
    let slot = Math.max(...Object.values(USUAL)) + 1;
    while (taken.has(slot)) slot++;
    return slot;
  }
}
