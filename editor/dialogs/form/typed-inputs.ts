import { textOf } from '../../canvas/flow-nodes';
import type { DialogForm } from './dialog-form';
import { isBlank } from './properties';

type InputType = string | Red.TypedInputType;

export const SOURCE_TYPES = ['msg', 'flow', 'global', 'env', 'jsonata'];

/** An input drops line breaks; Node-RED's expression editor turns tabs back into them. */
export function asOneLine(expression: string): string {
  return expression.replace(/\r?\n/g, '\t');
}

export function prepareTypedInput(form: DialogForm, property: string, types: InputType[]): void {
  const type = form.text(`${property}Type`);
  const isOffered = type === '' || types.some((each) => (typeof each === 'string' ? each : each.value) === type);
  const input = form.input(property);
  if (type === 'jsonata') input.val(asOneLine(textOf(form.saved(property))));
  input.typedInput({ typeField: form.input(`${property}Type`), types: isOffered ? types : [...types, type] });
}

/** Optional JSON text: `blankLabel` names the choice of having none. */
export function prepareJsonInput(form: DialogForm, property: string, blankLabel: string): void {
  form.input(property).typedInput({
    default: isBlank(form.saved(property)) ? 'none' : 'json',
    types: [{ value: 'none', label: blankLabel, hasValue: false }, 'json'],
  });
}

/** The three inputs that the agent and the action node have in common. */
export function prepareAddressInputs(form: DialogForm): void {
  const auto = { value: 'auto', label: form.node._('option.autoSession'), hasValue: false };
  prepareTypedInput(form, 'sessionId', [auto, ...SOURCE_TYPES, 'str']);
  prepareTypedInput(form, 'userId', [...SOURCE_TYPES, 'str']);
  form.input('output').typedInput({ types: ['msg'] });
}
