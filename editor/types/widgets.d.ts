declare namespace Red {
  interface TypedInputType {
    value: string;
    label?: string;
    icon?: string;
    hasValue?: boolean;
    validate?(value: string): boolean | string;
    expand?(this: { value(text?: string): string }): void;
  }

  interface TypedInputOptions {
    default?: string;
    typeField?: string | JQuery;
    types: (string | TypedInputType)[];
  }

  interface EditableListOptions<Item> {
    addButton?: boolean | string;
    header?: JQuery;
    height?: number | 'auto';
    removable?: boolean;
    sortable?: boolean;
    scrollOnAdd?: boolean;
    addItem(row: JQuery, index: number, item: Partial<Item>): void;
    removeItem?(item: Partial<Item>): void;
    sortItems?(): void;
  }
}

/** Node-RED's own jQuery widgets. */
interface JQuery {
  typedInput(options: Red.TypedInputOptions): this;
  typedInput(method: 'type' | 'value'): string;
  typedInput(method: 'type' | 'value' | 'width', value: string): this;
  typedInput(method: 'show' | 'hide'): this;
  editableList<Item>(options: Red.EditableListOptions<Item>): this;
  editableList<Item>(method: 'addItems', items: Item[]): this;
  editableList(method: 'items'): JQuery;
  editableList(method: 'empty'): this;
  autoComplete(options: {
    minLength?: number;
    search(text: string): { value: string; label: string | JQuery }[];
  }): this;
}
