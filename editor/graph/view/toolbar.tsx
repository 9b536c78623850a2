import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import type { EntitySummary } from '../../../lib/graph/view/view-types';
import { keyLabel } from '../shortcuts';
import { t } from '../text';
import { Button, CommandButton } from '../widgets/buttons';
import { EntityPicker } from '../widgets/entity-picker';
import { Menu } from '../widgets/menu';
import { type Commands, isForm } from './commands';
import { exportMemory, importMemory } from './transfer';
import type { Explorer } from './use-explorer';

export function Toolbar({ explorer, commands }: { explorer: Explorer; commands: Commands }): JSX.Element {
  const { tab, attempt } = explorer;
  const fileInput = useRef<HTMLInputElement>(null);
  const share = (): void => tab.openTab('sharing');

  function show({ id }: EntitySummary): void {
    if (!isForm(explorer.pane)) explorer.openPane(null);
    explorer.reveal({ kind: 'entity', id });
    explorer.canvas.current?.focus();
  }

  function importChosen(): void {
    const input = fileInput.current!;
    const file = input.files?.[0];
    // Otherwise choosing the same file again would go unnoticed.
    input.value = '';
    if (file) attempt(() => importMemory(explorer, file));
  }

  return (
    <div class="am-toolbar amg-toolbar">
      <div class="amg-search">
        <i class="fa fa-search" aria-hidden="true" />
        <EntityPicker explorer={explorer} label={t('command.search')} placeholder={t('search')} onPick={show} />
      </div>
      {tab.canWrite && (
        <>
          <CommandButton command="addEntity" icon="plus-circle" caption={t('entity')} commands={commands} />
          <CommandButton command="addRelationship" icon="link" caption={t('relationship')} commands={commands} />
          <CommandButton command="undo" icon="undo" commands={commands} />
        </>
      )}
      <span class="amg-wide-only">
        <Button icon="share-alt" label={t('share')} onClick={share} />
      </span>
      <Menu
        label={t('menu')}
        items={[
          {
            label: t('command.toggleEnded'),
            checked: explorer.ended,
            hint: keyLabel('toggleEnded'),
            run: commands.toggleEnded,
          },
          { label: t('shareLong'), icon: 'share-alt', run: share },
          { label: t('import.menu'), icon: 'upload', run: tab.canWrite ? () => fileInput.current?.click() : undefined },
          { label: t('export.menu'), icon: 'download', run: () => attempt(() => exportMemory(explorer)) },
          { label: t('command.shortcuts'), icon: 'keyboard-o', hint: keyLabel('shortcuts'), run: commands.shortcuts },
        ]}
      />
      <input ref={fileInput} type="file" style={{ display: 'none' }} onChange={importChosen} />
    </div>
  );
}
