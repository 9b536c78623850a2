import type { JSX } from 'preact';
import type { EntitySummary } from '../../../lib/graph/view/view-types';
import type { Explorer } from '../view/use-explorer';
import { EntityPicker } from '../widgets/entity-picker';
import { FormRow } from './edit-form';

interface Props {
  explorer: Explorer;
  label: string;
  value?: EntitySummary;
  except?: string;
  onChange(entity?: EntitySummary): void;
}

export function EntityRow({ onChange, ...picker }: Props): JSX.Element {
  return (
    <FormRow label={picker.label}>
      <EntityPicker {...picker} onPick={onChange} onClear={() => onChange(undefined)} />
    </FormRow>
  );
}
