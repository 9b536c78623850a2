import type { Page } from '../../../lib/memory/browse/browse-types';
import type { Query, TabProps } from '../tab-props';
import { type Loaded, usePageCount, useRequest } from '../../ui/use-request';

export interface Pages<Item> extends Loaded<Item[]> {
  /** Missing after the last page. */
  showMore?: () => void;
}

/** A live list from a paged route. A change reads every page on show again, so the list has no gaps or repeats. */
export function usePages<Item>(tab: TabProps, path: string, query: Query = {}): Pages<Item> {
  const listed = JSON.stringify([path, query]);
  const [pages, addPage] = usePageCount(listed);
  async function load(): Promise<Page<Item>> {
    const all = await tab.api.get<Page<Item>>(path, query);
    for (let read = 1; read < pages && all.next !== null; read += 1) {
      const { items, next } = await tab.api.get<Page<Item>>(path, { ...query, cursor: all.next });
      Object.assign(all, { items: [...all.items, ...items], next });
    }
    return all;
  }
  const { data, error, reload } = useRequest(load, tab.visible, [listed, pages, tab.revisions.conversation]);
  const showMore = data?.next ? addPage : undefined;
  return { data: data?.items, error, reload, showMore };
}
