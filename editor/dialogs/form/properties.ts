import { isRecord } from '../../../lib/common/json';
import type { NumberRange, Property, PropertyTable } from '../../../nodes/common/property-table';
import { CONFIG_VERSION, upgradeProperties } from '../../../nodes/common/upgrade-properties';
import { textOf } from '../../canvas/flow-nodes';
import { translatorFor } from '../../canvas/translator';
import { DialogForm } from './dialog-form';
import { savedValue } from './saved-value';
import { schemaProblem } from './schema-problem';

/** What is wrong with a value, if anything. Node-RED shows it as HTML, so it never quotes the value. */
export type Check = (value: unknown, node: Red.Node) => string | undefined;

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

function numberCheck(t: Red.Translate, { min, whole, above }: NumberRange): Check {
  return (current) => {
    const number = Number(current);
    const isInRange = Number.isFinite(number) && (above ? number > min : number >= min);
    const isRight = isBlank(current) || (isInRange && (!whole || Number.isInteger(number)));
    return isRight ? undefined : t(`error.${above ? 'above' : whole ? 'wholeNumber' : 'atLeast'}`, { min });
  };
}

export function typedCheck(t: Red.Translate, name: string, required: boolean): Check {
  return (current, node) => {
    const type = DialogForm.currentValue(node, `${name}Type`);
    if (type === 'auto') return undefined;
    if (isBlank(current)) return required ? t('error.required') : undefined;
    return typedProblem(current, type);
  };
}

/** The check that follows from a property's kind. A blank value means the default. */
function checkOf(t: Red.Translate, name: string, property: Property): Check | undefined {
  switch (property.kind) {
    case 'number':
      return numberCheck(t, property);
    case 'typed':
      return typedCheck(t, name, property.required);
    case 'choice':
      return (current) =>
        isBlank(current) || property.choices.includes(textOf(current))
          ? undefined
          : t('error.choice', { choices: property.choices.join(', ') });
    case 'json':
      return (current) => (isBlank(current) || parseJsonObject(current) ? undefined : t('error.jsonObject'));
    default:
      return undefined;
  }
}

export const jsonSchemaProblem: Check = (current) => {
  if (isBlank(current)) return undefined;
  const schema = parseJsonObject(current);
  const problem = schema ? schemaProblem(schema) : 'json';
  return problem && translatorFor('agent-tool')(`schema.${problem}`);
};

export const messagePropertyProblem: Check = (current) => (isBlank(current) ? undefined : typedProblem(current, 'msg'));

function entryOf(t: Red.Translate, name: string, property: Property, check: Check | undefined): Red.Property {
  const value = property.proposed ?? property.value;
  if (property.kind === 'config')
    return { value, type: property.type, required: property.required, label: t(`label.${name}`) };
  if (!check) return property.kind === 'ids' ? { value, type: `${property.type}[]` } : { value };
  return {
    ...entryOf(t, name, property, undefined),
    label: t(`label.${name}`),
    validate(current, { label }) {
      const problem = check(current ?? savedValue(this, name), this);
      if (problem === undefined) return true;
      return label ? `${label}: ${problem}` : problem;
    },
  };
}

/** A node's `defaults`, from the table that its runtime reads too. `checks` replace those of the properties' kinds. */
export function propertiesOf<Table extends PropertyTable>(
  t: Red.Translate,
  table: Table,
  checks: Partial<Record<keyof Table, Check>> = {},
): Pick<Red.NodeDefinition, 'defaults' | 'upgrade'> {
  const defaults: Record<string, Red.Property> = { configVersion: { value: CONFIG_VERSION } };
  for (const [name, property] of Object.entries(table)) {
    defaults[name] = entryOf(t, name, property, checks[name] ?? checkOf(t, name, property));
    if (property.kind === 'typed') defaults[`${name}Type`] = { value: property.type };
  }
  return { defaults, upgrade: (node) => upgradeProperties(table, node) };
}
