import { textOf } from '../../canvas/flow-nodes';
import type { DialogForm } from '../form/dialog-form';
import { asOneLine, SOURCE_TYPES } from '../form/typed-inputs';

/** The instruction is typed in a text area or read from a source. Both write to the one hidden input that is saved. */
export function prepareInstruction(form: DialogForm): void {
  const { node } = form;
  const type = form.text('systemInstructionType') || 'str';
  const saved = textOf(form.saved('systemInstruction'));
  const text = form.part('instruction-text').val(type === 'str' ? saved : '');
  const source = form.part('instruction-source').val(type === 'str' ? '' : asOneLine(saved));
  const inText = { value: 'str', label: node._('option.instructionText'), icon: 'fa fa-align-left', hasValue: false };
  source.typedInput({ default: type, types: [inText, ...SOURCE_TYPES] });

  function store(): void {
    const chosen = source.typedInput('type');
    form.part('instruction-row').prop('hidden', chosen !== 'str');
    form.input('systemInstructionType').val(chosen);
    form
      .input('systemInstruction')
      .val(chosen === 'str' ? textOf(text.val()) : source.typedInput('value'))
      .trigger('change');
  }
  form.part('instruction-row').prop('hidden', type !== 'str');
  source.on('change', store);
  text.on('input', store);
  form.part('instruction-expand').on('click', () => {
    RED.editor.editText({
      mode: 'ace/mode/markdown',
      title: node._('label.systemInstruction'),
      value: textOf(text.val()),
      complete: (edited) => text.val(edited).trigger('input'),
    });
  });
}
