import type { EmbeddingRound, KindOfItem, Survey } from './embedding-round';

/** Looking through a kind's items takes at most this share of the time. Its newest are embedded in between. */
const SURVEY_SHARE = 0.02;

/** What is left to embed of one kind. Each has its own pace, so that a million messages do not hold up a new fact. */
export class KindBacklog {
  private survey: Survey = { total: 0, done: 0, pages: [] };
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
    const started = performance.now();
    if (!this.needsSurvey || started < this.nextSurveyAt) return;
    this.hasNews = this.needsSurvey = false;
    this.survey = await round.survey(this.kind);
    this.nextSurveyAt = started + (performance.now() - started) / SURVEY_SHARE;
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
