import type { JSX } from 'preact';
import { flowLabel } from '../../canvas/flow-nodes';
import { t } from '../../ui/messages';
import type { AgentChoice } from './agent-choices';

interface Props {
  choices: AgentChoice[];
  chosen: AgentChoice;
  onChoose(id: string): void;
}

export function AgentPicker({ choices, chosen, onChoose }: Props): JSX.Element {
  const flowIds = [...new Set(choices.map((choice) => choice.flowId))];
  return (
    <select aria-label={t('panel.agent')} value={chosen.id} onChange={(event) => onChoose(event.currentTarget.value)}>
      {flowIds.map((flowId) => (
        <optgroup key={flowId} label={flowLabel(flowId)}>
          {choices
            .filter((choice) => choice.flowId === flowId)
            .map(({ id, label }) => (
              <option key={id} value={id}>
                {label}
              </option>
            ))}
        </optgroup>
      ))}
    </select>
  );
}
