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

/** A source that is off when blank, which Node-RED would show as an invalid `msg.`. Its type `off` is never saved. */
export function prepareOptionalInput(form: DialogForm, property: string, types: string[]): void {
  const [input, typeField] = [form.input(property), form.input(`${property}Type`)];
  const type = form.text(`${property}Type`);
  const off = { value: 'off', label: form.node._(`option.off.${property}`), hasValue: false };
  let shown = isBlank(form.saved(property)) ? off.value : type;
  if (type === 'jsonata') input.val(asOneLine(textOf(form.saved(property))));
  input.typedInput({ default: shown, types: [off, ...new Set([...types, type])] });
  input.on('change', () => {
    const wasOff = shown === off.value;
    shown = input.typedInput('type');
    if (shown !== off.value) typeField.val(shown);
    if (wasOff && shown === 'msg' && input.typedInput('value') === '') input.typedInput('value', property);
  });
}

/** Optional JSON text: `blankLabel` names the choice of having none. */
export function prepareJsonInput(form: DialogForm, property: string, blankLabel: string): void {
  form.input(property).typedInput({
    default: isBlank(form.saved(property)) ? 'none' : 'json',
    types: [{ value: 'none', label: blankLabel, hasValue: false }, 'json'],
  });
}

/** The inputs that the agent and the action node have in common. */
export function prepareAddressInputs(form: DialogForm): void {
  const auto = { value: 'auto', label: form.node._('option.autoSession'), hasValue: false };
  prepareTypedInput(form, 'sessionId', [auto, ...SOURCE_TYPES, 'str']);
  prepareTypedInput(form, 'userId', [...SOURCE_TYPES, 'str']);
  for (const property of ['groupId', 'groups']) prepareOptionalInput(form, property, [...SOURCE_TYPES, 'str']);
  form.input('output').typedInput({ types: ['msg'] });
}
