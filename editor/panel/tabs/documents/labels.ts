import type { Citation, OwnerView } from '../../../../lib/memory/documents/document-views';
import { dotted } from '../../../ui/format';
import { t } from '../../../ui/messages';

/** Blank for an agent-wide document. */
export function ownerLabel(owner: OwnerView): string {
  const [kind, id] = Object.entries(owner).find(([, value]) => value !== null) ?? [];
  return kind ? t(`documents.owner.${kind}`, { id }) : '';
}

export function placeLabel({ heading, page }: Pick<Citation, 'heading' | 'page'>): string {
  return dotted(heading, page !== null && t('documents.page', { page }));
}
