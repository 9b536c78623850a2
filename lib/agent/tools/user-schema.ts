import Ajv, { type Options, type ValidateFunction } from 'ajv';
import addFormats from 'ajv-formats';
import Ajv2020 from 'ajv/dist/2020';
import { AgentError, messageOf } from '../../common/agent-error';
import type { JsonObject } from '../../common/json';
import { describeViolation } from '../../common/validator';

const MAX_VIOLATIONS = 5;
const OPTIONS: Options = { strict: false, allErrors: true, useDefaults: true, addUsedSchema: false, logger: false };

let compilers: { classic: Ajv; modern: Ajv } | undefined;

/** A JSON Schema that a person or we wrote for the model: a tool's parameters, or the shape of a reply. */
export class UserSchema {
  /** Without `$schema`, which some providers refuse, and `$async`, with which a check passes and rejects later. */
  readonly schema: JsonObject;
  private readonly validate: ValidateFunction;

  /** `what` opens the sentence of the `invalid-config` error. */
  constructor(what: string, { $schema, $async: _async, ...schema }: JsonObject) {
    this.schema = schema;
    compilers ??= { classic: addFormats(new Ajv(OPTIONS)), modern: addFormats(new Ajv2020(OPTIONS)) };
    const ajv = /20(19|20)/.test(String($schema)) ? compilers.modern : compilers.classic;
    try {
      this.validate = ajv.compile(schema);
    } catch (error) {
      throw new AgentError('invalid-config', `${what} is not a valid JSON Schema: ${messageOf(error)}.`);
    } finally {
      // Else the compiler keeps every schema of every deploy.
      ajv.removeSchema(schema);
    }
  }

  /** What is wrong with `value`, or undefined. Fills in the schema's defaults. */
  problemWith(value: unknown, root: string): string | undefined {
    if (this.validate(value)) return undefined;
    const errors = (this.validate.errors ?? []).slice(0, MAX_VIOLATIONS);
    return errors.map((error) => describeViolation(root, error)).join('; ');
  }
}
