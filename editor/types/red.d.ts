/** The parts of the Node-RED editor's global that this package uses. Each interface can be extended by merging. */
declare const RED: Red.Editor;

declare namespace Red {
  type Translate = (key: string, values?: Record<string, unknown>) => string;

  interface Editor {
    _: Translate;
    actions: Actions;
    comms: Comms;
    editor: Dialogs;
    events: Events;
    history: History;
    keyboard: Keyboard;
    nodes: Nodes;
    plugins: Plugins;
    popover: Popovers;
    settings: Settings;
    sidebar: Sidebar;
    tabs: Tabs;
    tray: Tray;
    user: User;
    utils: Utils;
    view: View;
    workspaces: Workspaces;
    /** `message` is HTML when it is a string; pass an element to show people's text. */
    notify(message: string | JQuery, options?: NotificationOptions | NotificationOptions['type']): Notification;
  }

  interface Actions {
    add(name: string, handler: () => void, options?: { label?: string }): void;
    remove(name: string): void;
    invoke(name: string, ...parameters: unknown[]): void;
  }

  interface Comms {
    subscribe<Data>(topic: string, listener: (topic: string, data: Data) => void): void;
    unsubscribe<Data>(topic: string, listener: (topic: string, data: Data) => void): void;
    on(event: 'connect', listener: () => void): void;
    off(event: 'connect', listener: () => void): void;
  }

  interface CodeEditor {
    getValue(): string;
    setValue(text: string, cursor?: number): void;
    on(event: 'change', listener: () => void): void;
    resize(): void;
    destroy(): void;
  }

  interface Dialogs {
    createEditor(options: { id: string; mode: string; value: string; focus?: boolean }): CodeEditor;
    edit(node: Node): void;
    /** With a `prefix`, the select `<prefix>-<property>` is filled again afterwards. The id `_ADD_` adds a node. */
    editConfig(property: string, type: string, id: string, prefix?: string): void;
    editText(options: { mode: string; value: string; title?: string; complete(text: string): void }): void;
    validateNode(node: Node): boolean;
    updateNodeProperties(node: Node): Link[];
  }

  interface Events {
    on<Parameters extends unknown[]>(event: string, listener: (...parameters: Parameters) => void): void;
    off<Parameters extends unknown[]>(event: string, listener: (...parameters: Parameters) => void): void;
    emit(event: string, ...parameters: unknown[]): void;
  }

  interface HistoryEvent {
    t: string;
    [detail: string]: unknown;
  }

  interface History {
    push(event: HistoryEvent): void;
    peek(): HistoryEvent | undefined;
  }

  interface Keyboard {
    enable(): void;
    disable(): void;
  }

  interface Plugins {
    registerPlugin(id: string, definition: { type?: string; onadd?(): void; onremove?(): void }): void;
  }

  interface Popovers {
    tooltip(target: JQuery, content: string | (() => string | JQuery), action?: string): { delete(): void };
  }

  interface Settings {
    apiRootUrl: string;
    version: string;
    get<Value>(key: string, fallback?: Value): Value;
    set(key: string, value: unknown): void;
  }

  interface SidebarTab {
    id: string;
    label: string;
    name: string;
    iconClass?: string;
    icon?: string;
    content: HTMLElement | JQuery;
    toolbar?: HTMLElement | JQuery;
    action?: string;
    pinned?: boolean;
    enableOnEdit?: boolean;
    onchange?(): void;
  }

  interface Sidebar {
    addTab(tab: SidebarTab): void;
    removeTab(id: string): void;
    containsTab(id: string): boolean;
    show(id: string): void;
  }

  interface TabBar {
    addTab(tab: { id: string; label: string; iconClass?: string }): void;
    activateTab(id: string): void;
    resize(): void;
  }

  interface Tabs {
    create(options: { id: string; scrollable?: boolean; onchange(tab: { id: string }): void }): TabBar;
  }

  interface TrayOptions {
    title: string;
    width?: number | 'inherit';
    maximized?: boolean;
    buttons: { id?: string; text: string; class?: string; click(): void }[];
    open(tray: JQuery): void;
    show?(): void;
    resize?(size: { width: number; height: number }): void;
    close?(): void;
  }

  interface Tray {
    show(options: TrayOptions): void;
    close(done?: () => void): void;
    resize(): void;
  }

  interface User {
    hasPermission(permission: string): boolean;
  }

  interface Utils {
    /** Escapes text for HTML. */
    sanitize(text: string): string;
    getNodeLabel(node: Node, fallback?: string): string;
    validateTypedProperty(value: unknown, type: string, options?: { label?: string }): boolean | string;
  }

  interface Annotation {
    type: 'badge';
    class: string;
    element(node: Node): SVGElement;
    filter?(node: Node): boolean;
    show?(node: Node): boolean;
    tooltip?: string | ((node: Node) => string);
  }

  interface View {
    annotations: { register(id: string, annotation: Annotation): void; unregister(id: string): void };
    focus(): void;
    redraw(updateActiveNodes?: boolean): void;
    reveal(id: string): void;
    select(selection: { nodes: Node[] }): void;
    selection(): { nodes?: Node[] };
    state(): number;
  }

  interface Workspaces {
    active(): string;
    isLocked(id?: string): boolean;
    show(id: string): void;
  }

  interface NotificationOptions {
    type?: 'compact' | 'success' | 'warning' | 'error';
    id?: string;
    fixed?: boolean;
    modal?: boolean;
    timeout?: number;
    buttons?: { text: string; class?: string; click(): void }[];
  }

  interface Notification {
    close(): void;
  }
}
