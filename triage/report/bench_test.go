package report

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Made-up reports have 50 tests to a file, and one test in ten fails with a real error.
const testsPerFile = 50

func failing(n int) bool { return n%10 == 0 }

type object = map[string]any

// perFile builds one value for each spec file out of one value for each of its tests.
func perFile[T any](tests int, test func(file, title string, n int) T, file func(name string, tests []T) T) []T {
	var files []T
	for first := 0; first < tests; first += testsPerFile {
		name := fmt.Sprintf("area-%d/feature-%d.spec.ts", first/1000, first)
		var all []T
		for n := first; n < first+testsPerFile; n++ {
			all = append(all, test(name, fmt.Sprintf("a customer can finish scenario %d", n), n))
		}
		files = append(files, file(name, all))
	}
	return files
}

func pick[T any](n int, failed, passed T) T {
	if failing(n) {
		return failed
	}
	return passed
}

func madeUpReports(b *testing.B) map[string]func(tests int) string {
	var sample struct {
		Suites []struct {
			Specs []struct{ Tests []struct{ Results []object } }
		}
	}
	must(b, json.Unmarshal([]byte(fixture(b, "1.66.1/report.json")), &sample))
	red := sample.Suites[len(sample.Suites)-1].Specs[0].Tests[0].Results[0]
	green := object{
		"workerIndex": 1, "parallelIndex": 0, "status": "passed", "duration": 1200, "errors": []any{}, "stdout": []any{},
		"stderr": []any{}, "retry": 0, "startTime": red["startTime"], "annotations": []any{}, "attachments": []any{},
	}
	message := titled(b, mustRead(b, Options{}, "testdata/1.66.1/report.json"), "pays").Error
	block := "\n    " + strings.ReplaceAll(message, "\n", "\n    ") + "\n"
	encode := func(value any) string {
		text, err := json.MarshalIndent(value, "", "  ")
		must(b, err)
		return string(text)
	}
	heading := func(file, title string) string { return "[chromium] › " + file + ":5:1 › checkout › " + title }
	joined := func(_ string, tests []string) string { return strings.Join(tests, "") }
	concat := func(tests int, test func(file, title string, n int) string) string {
		return strings.Join(perFile(tests, test, joined), "")
	}

	return map[string]func(int) string{
		"json": func(tests int) string {
			return encode(object{"config": object{}, "suites": perFile(tests, func(file, title string, n int) object {
				return object{"title": title, "ok": true, "tags": []string{"smoke"}, "id": strings.Repeat("a", 41), "file": file, "line": 5, "column": 1, "tests": []object{{
					"timeout": 30000, "annotations": []any{}, "expectedStatus": "passed", "projectId": "chromium", "projectName": "chromium",
					"results": []object{pick(n, red, green)}, "status": pick(n, "unexpected", "expected"),
				}}}
			}, func(file string, specs []object) object {
				return object{"title": file, "file": file, "suites": []object{{"title": "checkout", "file": file, "specs": specs}}}
			})})
		},
		"html": func(tests int) string {
			entries := map[string]string{}
			steps := make([]object, 10)
			for i := range steps {
				steps[i] = object{"title": "Click", "startTime": red["startTime"], "duration": 40, "steps": []any{}, "snippet": message[:300]}
			}
			files := perFile(tests, func(file, title string, n int) object {
				return object{
					"title": title, "path": []string{"checkout"}, "projectName": "chromium", "location": object{"file": file, "line": 5},
					"outcome": pick(n, "unexpected", "expected"), "results": []object{{"steps": steps, "errors": pick(n, red, green)["errors"]}},
				}
			}, func(name string, tests []object) object {
				file := object{"fileId": fmt.Sprint(len(entries)), "fileName": name, "tests": tests}
				detail, err := json.Marshal(file)
				must(b, err)
				entries[fmt.Sprint(len(entries), ".json")] = string(detail)
				for _, test := range tests {
					test["results"] = []object{{"attachments": []any{}}}
				}
				return file
			})
			entries["report.json"] = encode(object{"files": files})
			return `<template id="playwrightReportBase64">data:application/zip;base64,` + base64.StdEncoding.EncodeToString([]byte(zipped(b, entries))) + "</template>"
		},
		"junit": func(tests int) string {
			return "<testsuites>" + strings.Join(perFile(tests, func(file, title string, n int) string {
				failure := pick(n, "<failure><![CDATA[  "+heading(file, title)+" ───\n"+block+"]]></failure>", "")
				return fmt.Sprintf("<testcase name=\"checkout › %s\" classname=%q time=\"1.2\">\n%s</testcase>\n", title, file, failure)
			}, func(file string, cases []string) string {
				return fmt.Sprintf(`<testsuite name=%q hostname="chromium">%s</testsuite>`, file, joined(file, cases))
			}), "") + "</testsuites>"
		},
		"cypress-junit": func(tests int) string {
			return "<testsuites>" + strings.Join(perFile(tests, func(_, title string, n int) string {
				return fmt.Sprintf("<testcase name=\"checkout %s\" classname=%q>\n%s</testcase>\n", title, title, pick(n, "<failure><![CDATA["+message+"]]></failure>", ""))
			}, func(file string, cases []string) string {
				return fmt.Sprintf(`<testsuite name="Root Suite" file=%q/><testsuite name="checkout">%s</testsuite>`, file, joined(file, cases))
			}), "") + "</testsuites>"
		},
		"log": func(tests int) string {
			return prefixed("2026-03-02T10:00:00.%07dZ %s")(fmt.Sprintf("Running %d tests using 4 workers\n\n", tests) +
				concat(tests, func(file, title string, n int) string {
					return fmt.Sprintf("  %s  %d %s (1.2s)\n", pick(n, "✘", "✓"), n, heading(file, title))
				}) +
				concat(tests, func(file, title string, n int) string {
					return pick(n, fmt.Sprintf("\n  %d) %s ───\n%s", n, heading(file, title), block), "")
				}) +
				fmt.Sprintf("\n  %d failed\n", tests/10) +
				concat(tests, func(file, title string, n int) string { return pick(n, "    "+heading(file, title)+" ───\n", "") }) +
				fmt.Sprintf("  %d passed (9.5m)\n", tests-tests/10))
		},
		"ctrf": func(tests int) string {
			var all []object
			perFile(tests, func(file, title string, n int) bool {
				all = append(all, object{
					"name": title, "status": pick(n, "failed", "passed"), "duration": 1200, "filePath": "/ci/" + file,
					"suite": "chromium > " + file + " > checkout", "message": pick(n, message, ""), "trace": pick(n, message, ""),
				})
				return true
			}, func(string, []bool) bool { return true })
			return encode(object{"results": object{"tool": object{"name": "playwright"}, "tests": all}})
		},
		"mochawesome": func(tests int) string {
			return encode(object{"results": perFile(tests, func(_, title string, n int) object {
				return object{
					"title": title, "fullTitle": "checkout " + title, "duration": 1200, "state": pick(n, "failed", "passed"), "code": message,
					"err": pick(n, object{"message": message, "estack": message}, object{}),
				}
			}, func(file string, tests []object) object {
				return object{"file": file, "suites": []object{{"title": "checkout", "tests": tests}}}
			})})
		},
	}
}

// BenchmarkRead's bytes per operation are all that it allocates, and so an upper bound on its memory.
func BenchmarkRead(b *testing.B) {
	for format, generate := range madeUpReports(b) {
		for _, tests := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", format, tests), func(b *testing.B) {
				file, text := filepath.Join(b.TempDir(), "report"), generate(tests)
				must(b, os.WriteFile(file, []byte(text), 0o600))
				b.SetBytes(int64(len(text)))
				b.ReportAllocs()
				for b.Loop() {
					equal(b, "counts", mustRead(b, inSuite, file).Counts(), Counts{Passed: tests - tests/10, Failed: tests / 10})
				}
			})
		}
	}
}
