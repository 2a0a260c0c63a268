package triage

import (
	"fmt"
	"strings"
	"testing"

	"github.com/darn-dev/darn/internal/testkit"
	"github.com/darn-dev/darn/triage/source"
)

func TestAnEarlierRepairCountsOnlyForTheTestsThatReachIt(t *testing.T) {
	const page = `export class Shop {
  constructor(page) {
    this.buy = page.getByTestId('purchase');
    this.help = page.getByTestId('help');
  }
}
`
	dir := t.TempDir()
	testkit.WriteFiles(t, dir, map[string]string{"shop.js": page, "shop.spec.js": `import { test } from '@playwright/test';
import { Shop } from './shop';
test('buys', ({ page }) => new Shop(page).buy.click());
test('helps', ({ page }) => new Shop(page).help.click());
`})
	job := Job{RepairedFiles: []string{"shop.js"}, Unrepaired: map[string]string{"shop.js": strings.Replace(page, "'purchase'", "'buy'", 1)}}
	if got := fmt.Sprint(beyondRepairs(job, dir, source.Open(dir, nil))); got != "map[shop.spec.js:4:true]" {
		t.Errorf("beyond the repair: %s", got)
	}
}
