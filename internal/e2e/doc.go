// Package e2e holds the tests that drive the built binary through whole runs, with real Playwright and Chromium.
package e2e
