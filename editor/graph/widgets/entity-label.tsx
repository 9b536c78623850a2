import type { JSX } from 'preact';
import type { EntitySummary } from '../../../lib/graph/view/view-types';
import type { Explorer } from '../view/use-explorer';

export function Dot({ colour }: { colour: string }): JSX.Element {
  return <span class="amg-dot" style={{ background: colour }} />;
}

export function EntityLink({ explorer, entity }: { explorer: Explorer; entity: EntitySummary }): JSX.Element {
  const follow = (): void => explorer.reveal({ kind: 'entity', id: entity.id });
  return (
    <button type="button" class="am-link amg-link" title={entity.name} onClick={follow}>
      <Dot colour={explorer.colours.of(entity.type)} />
      <span class="am-clip">{entity.name}</span>
    </button>
  );
}
