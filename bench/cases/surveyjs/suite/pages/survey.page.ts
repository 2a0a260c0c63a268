import type { Locator, Page } from '@playwright/test';

export class SurveyPage {
  constructor(
    private readonly page: Page,
    readonly pageTitle = page.locator('h4.sv_page_title'),
    readonly nextButton = page.getByRole('button', { name: 'Next' }),
    readonly backButton = page.locator('.sv_prev_btn'),
    readonly completeButton = page.getByRole('button', { name: 'Complete' }),
    readonly thanks = page.locator('.sv_completed_page'),
    readonly receipt = page.getByTestId('receipt'),
  ) {}

  async open(form: string) {
    await this.page.goto(`/?form=${form}`);
  }

  question(name: string): Locator {
    return this.page.locator(`div[name="${name}"]`);
  }

  async answer(title: string, text: string) {
    await this.page.getByRole('textbox', { name: title }).fill(text);
  }

  async choose(choice: string) {
    await this.page.getByText(choice, { exact: true }).click();
  }
}
