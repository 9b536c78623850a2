import { isRecord } from '../../../lib/common/json';
import { LIMITS } from '../../../lib/common/limits';
import { textOf } from '../../canvas/flow-nodes';
import { DialogForm } from './dialog-form';
import { savedValue } from './saved-value';

/** What is wrong with a value, if anything. Node-RED shows it as HTML, so it never quotes the value. */
export type Check = (value: unknown, node: Red.Node) => string | undefined;

export interface NumberRange {
  min: number;
  whole?: boolean;
  /** `min` itself is out of range. */
  above?: boolean;
}

export const CONFIG_VERSION: Red.Property = { value: 1 };

export function parseJsonObject(value: unknown): Record<string, unknown> | undefined {
  try {
    const parsed: unknown = typeof value === 'string' ? JSON.parse(value) : value;
    return isRecord(parsed) ? parsed : undefined;
  } catch {
    return undefined;
  }
}

export function isBlank(value: unknown): boolean {
  return textOf(value).trim() === '';
}

function typedProblem(value: unknown, type: unknown): string | undefined {
  const result = RED.utils.validateTypedProperty(textOf(value), textOf(type), {});
  return typeof result === 'string' ? result : undefined;
}

/** Builds the entries of a node's `defaults`. A property that a flow leaves out is checked as its default. */
export class Properties {
  constructor(private readonly t: Red.Translate) {}

  checked(name: string, value: unknown, check: Check): Red.Property {
    return {
      value,
      label: this.t(`label.${name}`),
      validate(current, { label }) {
        const problem = check(current ?? savedValue(this, name), this);
        if (problem === undefined) return true;
        return label ? `${label}: ${problem}` : problem;
      },
    };
  }

  config(name: string, type: string, { required }: { required: boolean }): Red.Property {
    return { value: '', type, required, label: this.t(`label.${name}`) };
  }

  /** Blank means the default. */
  number(name: string, value: number | '', { min, whole, above }: NumberRange): Red.Property {
    const message = above ? 'above' : whole ? 'wholeNumber' : 'atLeast';
    return this.checked(name, value, (current) => {
      const number = Number(current);
      const isInRange = Number.isFinite(number) && (above ? number > min : number >= min);
      const isRight = isBlank(current) || (isInRange && (!whole || Number.isInteger(number)));
      return isRight ? undefined : this.t(`error.${message}`, { min });
    });
  }

  choice(name: string, choices: [string, ...string[]]): Red.Property {
    return this.checked(name, choices[0], (current) =>
      isBlank(current) || choices.includes(textOf(current))
        ? undefined
        : this.t('error.choice', { choices: choices.join(', ') }),
    );
  }

  id(name: string): Red.Property {
    return this.checked(name, '', (current) =>
      textOf(current).length > LIMITS.nameChars ? this.t('error.tooLong', { max: LIMITS.nameChars }) : undefined,
    );
  }

  jsonObject(name: string): Red.Property {
    return this.checked(name, '', (current) =>
      isBlank(current) || parseJsonObject(current) ? undefined : this.t('error.jsonObject'),
    );
  }

  /** A value whose type is in `<name>Type`. */
  typed(name: string, value: string, { optional }: { optional: boolean }): Red.Property {
    return this.checked(name, value, (current, node) => {
      const type = DialogForm.currentValue(node, `${name}Type`);
      if (type === 'auto') return undefined;
      if (isBlank(current)) return optional ? undefined : this.t('error.required');
      return typedProblem(current, type);
    });
  }

  messageProperty(name: string, value: string): Red.Property {
    return this.checked(name, value, (current) => (isBlank(current) ? undefined : typedProblem(current, 'msg')));
  }
}
