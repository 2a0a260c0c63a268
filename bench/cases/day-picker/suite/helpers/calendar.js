const selectors = {
  caption: '.DayPicker-Caption',
  weekday: '.DayPicker-Weekday',
  day: '.DayPicker-Day',
  selected: '.DayPicker-Day--selected',
};

class Calendar {
  constructor(root) {
    this.root = root;
    this.caption = root.locator(selectors.caption);
    this.weekdays = root.locator(selectors.weekday);
    this.selected = root.locator(selectors.selected);
    this.next = root.getByRole('button', { name: 'Next Month', exact: true });
  }

  async pick(day) {
    await this.root.locator(selectors.day).getByText(String(day), { exact: true }).click();
  }
}

module.exports = { Calendar };
