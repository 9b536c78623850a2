import type { JSX } from 'preact';
import { type Command, keyLabel, SHORTCUTS } from '../shortcuts';
import { t } from '../text';
import type { Explorer } from '../view/use-explorer';
import { SidePane } from '../widgets/side-pane';

export function ShortcutsPane({ explorer }: { explorer: Explorer }): JSX.Element {
  const rows = [
    [t('keys.step'), t('keys.arrows')],
    [t('keys.pan'), t('keys.shiftArrows')],
    ...(Object.keys(SHORTCUTS) as Command[]).map((command) => [t(`command.${command}`), keyLabel(command)]),
  ];
  return (
    <SidePane role="task" title={t('command.shortcuts')} onClose={() => explorer.openPane(null)}>
      <ul class="am-scroll amg-shortcuts" tabIndex={0}>
        {rows.map(([meaning, keys]) => (
          <li key={meaning} class="amg-row">
            <span class="am-grow">{meaning}</span>
            <kbd>{keys}</kbd>
          </li>
        ))}
      </ul>
    </SidePane>
  );
}
