import { AgentError, messageOf } from '../../lib/common/agent-error';
import { isRecord, type JsonObject, toJson } from '../../lib/common/json';

const CONFIG_VERSION = 1;
/** The longest wait that a timer can hold. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export function invalidConfig(message: string): AgentError {
  return new AgentError('invalid-config', message);
}

/** A node's saved properties, with defaults for those left out. Numbers and switches may be saved as text. */
export class ConfigReader {
  private readonly values: Record<string, unknown>;

  constructor(config: object) {
    this.values = config as Record<string, unknown>;
    if (this.number('configVersion', CONFIG_VERSION, { min: 0 }) > CONFIG_VERSION) {
      throw invalidConfig('This node was saved by a newer release. Update node-red-contrib-agent-memory.');
    }
  }

  /** Undefined when the property is missing or blank. */
  raw(name: string): unknown {
    const value = this.values[name] ?? undefined;
    return typeof value === 'string' && value.trim() === '' ? undefined : value;
  }

  /** The default is for a missing property only: a blank one stays blank. */
  text(name: string, fallback = ''): string {
    return String(this.values[name] ?? fallback).trim();
  }

  number<F extends number | undefined>(
    name: string,
    fallback: F,
    { min, whole }: { min: number; whole?: boolean },
  ): number | F {
    const raw = this.raw(name);
    if (raw === undefined) return fallback;
    const value = typeof raw === 'string' || typeof raw === 'number' ? Number(raw) : NaN;
    if (Number.isFinite(value) && value >= min && (!whole || Number.isInteger(value))) return value;
    throw invalidConfig(`"${name}" must be a ${whole ? 'whole ' : ''}number of at least ${min}, not "${String(raw)}".`);
  }

  /** A property in seconds, as milliseconds for a timer. */
  timer(name: string, fallbackSeconds: number): number {
    return Math.min(Math.round(this.number(name, fallbackSeconds, { min: 0.001 }) * 1000), MAX_TIMER_MS);
  }

  flag(name: string, fallback: boolean): boolean {
    const raw = this.raw(name) ?? fallback;
    const text = String(raw).trim().toLowerCase();
    if (text === 'true' || text === 'false') return text === 'true';
    throw invalidConfig(`"${name}" must be true or false, not "${String(raw)}".`);
  }

  /** The first choice is the default. */
  choice<const C extends readonly [string, ...string[]]>(name: string, choices: C): C[number] {
    const value = this.text(name) || choices[0];
    if (choices.includes(value)) return value;
    throw invalidConfig(`"${name}" must be one of ${choices.join(', ')}, not "${value}".`);
  }

  /** Inside a subflow, a list of one id arrives as that id. */
  ids(name: string): string[] {
    return [...new Set([this.raw(name) ?? []].flat().map(String))].filter(Boolean);
  }

  /** JSON, saved as text or as it is. */
  json(name: string): unknown {
    const raw = this.raw(name);
    try {
      return raw === undefined ? undefined : toJson('It', typeof raw === 'string' ? JSON.parse(raw.trim()) : raw);
    } catch (error) {
      throw invalidConfig(`"${name}" is not valid JSON: ${messageOf(error)}`);
    }
  }

  jsonObject(name: string): JsonObject | undefined {
    const value = this.json(name);
    if (value === undefined || isRecord(value)) return value as JsonObject | undefined;
    throw invalidConfig(`"${name}" must be a JSON object.`);
  }
}
