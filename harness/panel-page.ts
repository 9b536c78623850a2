import type { Locator, Page } from 'playwright-core';

/** The sidebar panel, as a user handles it. */
export class PanelPage {
  readonly root: Locator;
  /** The tab that is in front. */
  readonly content: Locator;
  readonly agentPicker: Locator;

  constructor(readonly page: Page) {
    this.root = page.locator('.am-panel');
    this.content = this.root.getByRole('tabpanel');
    this.agentPicker = this.root.locator('.am-header select');
  }

  static async open(page: Page, tab?: string): Promise<PanelPage> {
    await page.evaluate('RED.actions.invoke("agent-memory:show-panel")');
    const panel = new PanelPage(page);
    if (tab) await panel.show(tab);
    return panel;
  }

  async show(tab: string): Promise<void> {
    await this.root.getByRole('tab', { name: tab }).click();
  }

  button(name: string): Locator {
    return this.content.getByRole('button', { name, exact: true });
  }

  field(name: string): Locator {
    const named = { name, exact: true };
    const { content } = this;
    return content
      .getByRole('textbox', named)
      .or(content.getByRole('searchbox', named))
      .or(content.getByRole('combobox', named));
  }

  /** A session or a user in a list. */
  row(title: string): Locator {
    return this.content.locator('.am-row').filter({ has: this.page.getByText(title, { exact: true }) });
  }

  /** Waits until the text is on show. */
  async says(text: string): Promise<void> {
    await this.content.getByText(text).filter({ visible: true }).first().waitFor();
  }

  async chat(message: string): Promise<void> {
    await this.field('Message').fill(message);
    await this.field('Message').press('Enter');
  }

  /** Answers the confirmation that is open. */
  async answer(name: string): Promise<void> {
    const dialog = this.root.getByRole('alertdialog');
    await dialog.getByRole('button', { name, exact: true }).click();
    await dialog.waitFor({ state: 'detached' });
  }

  /** Forgets what is open, or with a `choice` a part of it. */
  async forget(choice?: string, member?: string): Promise<void> {
    await this.button('Forget…').click();
    const dialog = this.root.getByRole('alertdialog');
    if (choice) await dialog.getByLabel(choice).check();
    if (member) await dialog.getByRole('combobox').selectOption(member);
    await this.answer('Forget');
  }

  /** The titles in the list of sessions or users. */
  rows(): Promise<string[]> {
    return this.content.locator('.am-row > strong').allTextContents();
  }

  bubbles(): Promise<string[]> {
    return this.content.locator('.am-bubble > p').allTextContents();
  }

  /** Each fact on show, as "key = value". */
  async facts(): Promise<string[]> {
    const texts = await this.content.locator('.am-fact > :is(strong, p)').allTextContents();
    return texts.flatMap((key, index) => (index % 2 === 0 ? `${key} = ${texts[index + 1]}` : []));
  }
}
