import { AgentError, messageOf } from '../../lib/common/agent-error';
import { isRecord, type JsonObject, toJson } from '../../lib/common/json';
import type { NamesOf, Property, PropertyTable } from './property-table';
import { isBlank, isFromNewerRelease, upgradeProperties } from './upgrade-properties';

/** The longest wait that a timer can hold. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export function invalidConfig(message: string): AgentError {
  return new AgentError('invalid-config', message);
}

export interface TypedSetting {
  name: string;
  value: string;
  type: string;
  /** False where a hand-written flow left the type to be guessed. */
  isTypeSaved: boolean;
}

type NumberOf<P> = P extends { value: number } ? number : number | undefined;
type ChoiceOf<P> = P extends { choices: readonly (infer Choice)[] } ? Choice : never;

/** A node's saved properties, checked against its table. Numbers and switches may be saved as text. */
export class ConfigReader<Table extends PropertyTable> {
  private readonly values: Record<string, unknown>;

  constructor(
    private readonly table: Table,
    private readonly saved: object,
  ) {
    this.values = upgradeProperties(table, saved as Record<string, unknown>);
    if (isFromNewerRelease(this.values)) {
      throw invalidConfig('This node was saved by a newer release. Update node-red-contrib-agent-memory.');
    }
  }

  text(name: NamesOf<Table, 'text' | 'config'>): string {
    return this.textOf(name);
  }

  typed(name: NamesOf<Table, 'typed'>): TypedSetting {
    const isTypeSaved = !isBlank((this.saved as Record<string, unknown>)[`${name}Type`]);
    return { name, value: this.textOf(name), type: this.textOf(`${name}Type`), isTypeSaved };
  }

  /** Undefined only for a blank property that has no default. */
  number<Name extends NamesOf<Table, 'number'>>(name: Name): NumberOf<Table[Name]> {
    const { min, whole, above } = this.table[name] as Property & { kind: 'number' };
    const raw = this.values[name];
    if (raw === '') return undefined as NumberOf<Table[Name]>;
    const value = typeof raw === 'string' || typeof raw === 'number' ? Number(raw) : NaN;
    const isInRange = Number.isFinite(value) && (above ? value > min : value >= min);
    if (isInRange && (!whole || Number.isInteger(value))) return value;
    const range = `${above ? 'above' : 'of at least'} ${min}`;
    throw invalidConfig(`"${name}" must be a ${whole ? 'whole ' : ''}number ${range}, not "${String(raw)}".`);
  }

  /** A property in seconds, as milliseconds for a timer. */
  timer(name: NamesOf<Table, 'number'>): number {
    return Math.min(Math.ceil((this.number(name) ?? 0) * 1000), MAX_TIMER_MS);
  }

  flag(name: NamesOf<Table, 'flag'>): boolean {
    const text = this.textOf(name).toLowerCase();
    if (text === 'true' || text === 'false') return text === 'true';
    throw invalidConfig(`"${name}" must be true or false, not "${this.textOf(name)}".`);
  }

  choice<Name extends NamesOf<Table, 'choice'>>(name: Name): ChoiceOf<Table[Name]> {
    const { choices } = this.table[name] as Property & { kind: 'choice' };
    return oneOfChoices(name, this.textOf(name), choices) as ChoiceOf<Table[Name]>;
  }

  /** Inside a subflow, a list of one id arrives as that id. */
  ids(name: NamesOf<Table, 'ids'>): string[] {
    return [...new Set([this.values[name]].flat().map(String))].filter(Boolean);
  }

  /** JSON, saved as text or as it is. */
  json(name: NamesOf<Table, 'json'>): unknown {
    const raw = this.values[name];
    try {
      return raw === '' ? undefined : toJson('It', typeof raw === 'string' ? JSON.parse(raw.trim()) : raw);
    } catch (error) {
      throw invalidConfig(`"${name}" is not valid JSON: ${messageOf(error)}`);
    }
  }

  jsonObject(name: NamesOf<Table, 'json'>): JsonObject | undefined {
    const value = this.json(name);
    if (value === undefined || isRecord(value)) return value as JsonObject | undefined;
    throw invalidConfig(`"${name}" must be a JSON object.`);
  }

  private textOf(name: string): string {
    return String(this.values[name]).trim();
  }
}

export function oneOfChoices(name: string, value: string, choices: readonly string[]): string {
  if (choices.includes(value)) return value;
  throw invalidConfig(`"${name}" must be one of ${choices.join(', ')}, not "${value}".`);
}
