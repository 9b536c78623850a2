import type { EmbeddingRound, KindOfItem, Survey } from './embedding-round';

/** Some 50 times what it takes to look through a page. The newest items are embedded during that rest. */
const REST_MS_PER_PAGE = 100;

/** What is left to embed of one kind. Each has its own pace, so that a million messages do not hold up a new fact. */
export class KindBacklog {
  private survey: Survey = { total: 0, done: 0, pages: [], looks: 0 };
  private hasNews = false;
  private needsSurvey = true;
  private nextSurveyAt = 0;

  constructor(private readonly kind: KindOfItem) {}

  get counts(): Pick<Survey, 'total' | 'done'> {
    return this.survey;
  }

  /** How long until `step` has work. Infinity if it has none. */
  get waitMs(): number {
    if (this.hasNews || this.survey.pages.length > 0) return 0;
    return this.needsSurvey ? Math.max(0, this.nextSurveyAt - performance.now()) : Infinity;
  }

  /** Something may have been stored. */
  wake(): void {
    this.needsSurvey = true;
    this.hasNews = this.kind.isFixed;
  }

  async surveyIfDue(round: EmbeddingRound): Promise<void> {
    if (!this.needsSurvey || performance.now() < this.nextSurveyAt) return;
    this.hasNews = this.needsSurvey = false;
    this.survey = await round.survey(this.kind);
    this.nextSurveyAt = performance.now() + this.survey.looks * REST_MS_PER_PAGE;
  }

  /** Embeds what was stored last, and one page of the rest. */
  async step(round: EmbeddingRound, onSaved: () => void): Promise<void> {
    if (this.hasNews) {
      this.hasNews = false;
      await round.embedPage({ kind: this.kind.name, cursor: null }, () => {});
    }
    const { survey } = this;
    const [page] = survey.pages;
    if (!page) return;
    await round.embedPage(page, (saved) => {
      survey.done = Math.min(survey.total, survey.done + saved);
      onSaved();
    });
    survey.pages.shift();
    // New items push others over a page's edge, and only another survey tells that none was missed.
    if (survey.pages.length === 0 && survey.done < survey.total) this.needsSurvey = true;
  }
}
