import { expect, test } from '@playwright/test';
import { SurveyPage } from '../pages/survey.page';

let survey: SurveyPage;

test.beforeEach(async ({ page }) => {
  survey = new SurveyPage(page);
  await survey.open('register');
});

async function goToTicketPage() {
  await survey.answer('Full name', 'Wanjiru Kamau');
  await survey.nextButton.click();
}

test('registers with a standard ticket', async () => {
  await goToTicketPage();
  await survey.choose('Standard');
  await survey.completeButton.click();
  await expect(survey.thanks).toHaveText('See you in June!');
  await expect(survey.receipt).toContainText('"ticket":"Standard"');
});

test('the name is required', async () => {
  await survey.nextButton.click();
  await expect(survey.question('name').getByRole('alert')).toHaveText('Response required.');
});

test('the email address is checked', async ({ page }) => {
  await survey.answer('Full name', 'Wanjiru Kamau');
  await page.getByPlaceholder('you@company.example').fill('wanjiru');
  await survey.nextButton.click();
  await expect(page.getByText('Please enter a valid e-mail address.')).toBeVisible();
});

test('the country is saved', async ({ page }) => {
  await page.getByRole('combobox', { name: 'Country' }).selectOption('Kenya');
  await goToTicketPage();
  await survey.completeButton.click();
  await expect(survey.receipt).toContainText('"country":"Kenya"');
});

test('going back keeps the answers', async ({ page }) => {
  await goToTicketPage();
  await expect(survey.pageTitle).toHaveText('Your ticket');
  await survey.backButton.click();
  await expect(survey.pageTitle).toHaveText('About you');
  await expect(page.getByRole('textbox', { name: 'Full name' })).toHaveValue('Wanjiru Kamau');
});

test('shows progress', async ({ page }) => {
  await goToTicketPage();
  await expect(page.locator('.sv_progress')).toContainText('Page 2 of 2');
});

test('students are asked for their university', async () => {
  await goToTicketPage();
  await survey.choose('Student');
  await survey.answer('University', 'Bergen');
  await survey.completeButton.click();
  await expect(survey.receipt).toContainText('"school":"Bergen"');
});

test('signs up for every workshop', async ({ page }) => {
  await goToTicketPage();
  await page.click('.sv_q_checkbox_selectall label');
  await page.click('input.sv_complete_btn');
  await expect(survey.receipt).toContainText('"workshops":["Testing","Security","Design"]');
});
