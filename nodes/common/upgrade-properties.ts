import type { Property, PropertyTable } from './property-table';

/** Version 2 only added properties, and their defaults do what version 1 did. */
export const CONFIG_VERSION = 2;

type Saved = Record<string, unknown>;

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === 'string' && value.trim() === '');
}

function typedValues(name: string, property: Property & { kind: 'typed' }, saved: Saved): Saved {
  // A hand-written session id with no type is that id.
  const isLiteral = property.type === 'auto' && !isBlank(saved[name]) && String(saved[name]).trim() !== 'auto';
  const given = saved[`${name}Type`];
  const type = isBlank(given) ? (isLiteral ? 'str' : property.type) : String(given).trim();
  // The default belongs to its default type: "userId" is no sensible fixed id.
  return { [name]: saved[name] ?? (type === property.type ? property.value : ''), [`${name}Type`]: type };
}

function valuesOf(name: string, property: Property, saved: Saved): Saved {
  if (property.kind === 'typed') return typedValues(name, property, saved);
  // Blank text is a value of its own.
  const isMissing = property.kind === 'text' ? saved[name] === undefined || saved[name] === null : isBlank(saved[name]);
  return { [name]: isMissing ? property.value : saved[name] };
}

/** A node's properties as any release saved them, or as little as a hand-written flow says, in today's form. */
export function upgradeProperties(table: PropertyTable, saved: Saved): Saved {
  const upgraded: Saved = { configVersion: isFromNewerRelease(saved) ? saved.configVersion : CONFIG_VERSION };
  for (const [name, property] of Object.entries(table)) Object.assign(upgraded, valuesOf(name, property, saved));
  return upgraded;
}

export function isFromNewerRelease({ configVersion }: Saved): boolean {
  return Number(configVersion) > CONFIG_VERSION;
}
