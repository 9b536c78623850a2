import { textOf } from '../../canvas/flow-nodes';
import { translatorFor } from '../../canvas/translator';
import { type Parameter, PARAMETER_KINDS, type ParameterKind } from './parameter-schema';

const t = translatorFor('agent-tool');

const NEW_PARAMETER: Parameter = { name: '', kind: 'string', required: true, description: '', choices: '', source: {} };

function textInput(field: 'name' | 'description' | 'choices', parameter: Parameter): JQuery {
  const label = t(`parameter.${field}`);
  return $('<input type="text">')
    .attr({ placeholder: label, 'aria-label': label })
    .val(parameter[field])
    .on('input', ({ target }) => (parameter[field] = textOf($(target).val()).trim()));
}

/** The inputs of one row, which write into `parameter`. */
function fillRow(row: JQuery, parameter: Parameter): void {
  const kinds = parameter.kind === 'other' ? [...PARAMETER_KINDS, 'other'] : PARAMETER_KINDS;
  const choices = $('<div class="agent-dialog-inline">')
    .append(textInput('choices', parameter))
    .prop('hidden', parameter.kind !== 'choice');
  const kind = $('<select>')
    .attr('aria-label', t('parameter.kind'))
    .append(kinds.map((each) => new Option(t(`kind.${each}`), each)))
    .val(parameter.kind)
    .on('change', () => {
      parameter.kind = kind.val() as ParameterKind;
      choices.prop('hidden', parameter.kind !== 'choice');
    });
  const required = $('<input type="checkbox">')
    .prop('checked', parameter.required)
    .on('change', () => (parameter.required = required.is(':checked')));
  const requiredLabel = $('<label class="agent-dialog-check" style="width: auto">');
  requiredLabel.append(required, $('<span>').text(t('parameter.required')));
  row.append(
    $('<div class="agent-dialog-inline">').append(textInput('name', parameter), kind, requiredLabel),
    choices,
    $('<div class="agent-dialog-inline">').append(textInput('description', parameter)),
  );
}

/** The simple view of a tool's parameters. */
export class ParameterList {
  constructor(
    private readonly list: JQuery,
    onEdit: (parameters: Parameter[]) => void,
  ) {
    const report = (): void => onEdit(this.parameters());
    list.editableList<Parameter>({
      addButton: t('parameter.add'),
      removable: true,
      sortable: true,
      height: 'auto',
      addItem(row, _index, item) {
        const parameter = { ...NEW_PARAMETER, ...item };
        fillRow(row.data('parameter', parameter), parameter);
        row.on('input change', report);
        if (item.name === undefined) row.find('input').first().trigger('focus');
      },
      removeItem: report,
      sortItems: report,
    });
  }

  show(parameters: Parameter[]): void {
    this.list.editableList('empty');
    this.list.editableList('addItems', parameters);
  }

  private parameters(): Parameter[] {
    const rows = this.list.editableList('items').toArray();
    return rows.map((row) => $(row).data('parameter') as Parameter);
  }
}
