import type { JSX } from 'preact';
import { t } from '../../ui/messages';
import { Icon } from '../../ui/widgets';
import type { TabName } from '../tab-props';

const ICONS: Record<TabName, string> = {
  graph: 'sitemap',
  sharing: 'share-alt',
  facts: 'list-ul',
  documents: 'file-text-o',
  sessions: 'history',
  chat: 'comments-o',
  settings: 'cog',
};

export const TAB_NAMES = Object.keys(ICONS) as TabName[];

export function TabBar({ active, onOpen }: { active: TabName; onOpen(tab: TabName): void }): JSX.Element {
  function moveWithKey(event: JSX.TargetedKeyboardEvent<HTMLElement>): void {
    const at = TAB_NAMES.indexOf(active);
    const steps: Record<string, number> = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 };
    const step = steps[event.key];
    if (step === undefined) return;
    event.preventDefault();
    const next = TAB_NAMES.at(step % TAB_NAMES.length)!;
    onOpen(next);
    document.getElementById(`am-tab-${next}`)?.focus();
  }
  return (
    <div class="am-tabs" role="tablist" aria-label={t('panel.name')} onKeyDown={moveWithKey}>
      {TAB_NAMES.map((name) => (
        <button
          key={name}
          type="button"
          role="tab"
          id={`am-tab-${name}`}
          aria-controls={name === active ? `am-page-${name}` : undefined}
          aria-selected={name === active}
          aria-label={t(`tab.${name}`)}
          title={t(`tab.${name}`)}
          tabIndex={name === active ? 0 : -1}
          onClick={() => onOpen(name)}
        >
          <Icon name={ICONS[name]} />
          <span>{t(`tab.${name}`)}</span>
        </button>
      ))}
    </div>
  );
}
