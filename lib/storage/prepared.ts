import type { CompiledQuery, QueryResult } from 'kysely';
import { getOrSet } from '../common/collections';
import type { Engine } from './engine';
import type { Db } from './tables';

/** More values than this are a bulk insert, whose shape seldom comes again. */
const MAX_VALUES = 120;
const MAX_SHAPES = 100;

/** Part of a statement's text, such as a table's name, or the engine of its database. */
type Fixed = (string | number | Engine)[];
type Parameter = string | number | string[] | number[];

interface Statement<Row> {
  query: CompiledQuery<Row>;
  /** For each parameter, its place among the values, or -1 for a constant. */
  places: number[];
}

const STAND_IN = {
  [Symbol.toPrimitive](): never {
    throw new TypeError('A prepared statement may only pass its values on.');
  },
};

function isScalar(value: unknown): value is string | number {
  return typeof value === 'string' || typeof value === 'number';
}

function isParameter(value: unknown): value is Parameter {
  return isScalar(Array.isArray(value) ? value[0] : value);
}

/** Adds the parameters to `found`, and describes all the rest. */
function shapeOf(value: unknown, found: unknown[]): string {
  if (isParameter(value)) {
    found.push(value);
    return Array.isArray(value) ? `${typeof value[0]}s` : '?';
  }
  if (typeof value !== 'object' || value === null) return String(value);
  let shape = '{';
  for (const key in value) shape += `${key}:${shapeOf(value[key as keyof object], found)},`;
  return `${shape}}`;
}

/** The same shape with none of its data, so that one caller's can never stay in the statement of the next. */
function withStandIns(value: unknown, standIns: unknown[]): unknown {
  if (isParameter(value)) {
    standIns.push(Array.isArray(value) ? [typeof value[0] === 'number' ? 0 : ''] : { ...STAND_IN });
    return standIns.at(-1);
  }
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => withStandIns(item, standIns));
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, withStandIns(child, standIns)]));
}

function statementFor<Values, Row>(values: Values, compile: (values: Values) => CompiledQuery<Row>): Statement<Row> {
  const standIns: unknown[] = [];
  const query = compile(withStandIns(values, standIns) as Values);
  if (standIns.some((standIn) => !query.parameters.includes(standIn)))
    throw new TypeError(`A value is not among the parameters of: ${query.sql}`);
  return { query, places: query.parameters.map((parameter) => standIns.indexOf(parameter)) };
}

/**
 * For a statement that every turn runs, since building one often takes longer than SQLite needs to run it.
 * It is built once for each shape of `values`. Their strings, numbers and lists of those are stand-ins then, which
 * `build` can only pass on: a list to `oneOf` or the engine's `list`. It may ask what is null, true or empty.
 */
export function prepared<Values extends object, Row, Rest extends Fixed = []>(
  build: (db: Db, values: Values, ...fixed: Rest) => { compile(db: Db): CompiledQuery<Row> },
): (db: Db, values: Values, ...fixed: Rest) => Promise<QueryResult<Row>> {
  const byDatabase = new WeakMap<object, Map<string, Statement<Row>>>();
  return (db, values, ...fixed) => {
    const compile = (given: Values): CompiledQuery<Row> => build(db, given, ...fixed).compile(db);
    const found: unknown[] = [];
    const shape = `${fixed.filter(isScalar).join(' ')} ${shapeOf(values, found)}`;
    if (found.length > MAX_VALUES) return db.executeQuery(compile(values));
    // A transaction has the adapter of its database.
    const statements = getOrSet(byDatabase, db.getExecutor().adapter, () => new Map());
    if (statements.size > MAX_SHAPES) statements.clear();
    const { query, places } = getOrSet(statements, shape, () => statementFor(values, compile));
    const parameters = places.map((place, index) => (place < 0 ? query.parameters[index] : found[place]));
    return db.executeQuery({ ...query, parameters });
  };
}
