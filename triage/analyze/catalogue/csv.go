package catalogue

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// parseCSV finds the header, which may follow a title, by its id column. That also settles the separator.
func parseCSV(text string, add func(int, Scenario)) error {
	var rows *csv.Reader
	var header []string
	for _, separator := range ",;\t|" {
		reader := csv.NewReader(strings.NewReader(text))
		reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
		if found := findHeader(reader); len(found) > len(header) {
			rows, header = reader, found
		}
	}
	if rows == nil {
		return errors.New("no row names an id column\nAdd a header such as: id,title,domain")
	}
	return readRows(rows, header, add)
}

func findHeader(rows *csv.Reader) []string {
	for range 50 {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		if names := headings(row); slices.ContainsFunc(names, func(name string) bool { return slices.Contains(fieldNames.id, name) }) {
			return names
		}
	}
	return nil
}

func headings(row []string) []string {
	names := make([]string, len(row))
	for i, cell := range row {
		names[i] = fieldName(cell)
	}
	return names
}

func readRows(rows *csv.Reader, header []string, add func(int, Scenario)) error {
	domain := ""
	for {
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("%w\nPut a cell that holds a quote in quotes, and double the quote", err)
		}
		line, _ := rows.FieldPos(0)
		if len(row) > len(header) && strings.TrimSpace(strings.Join(row[len(header):], "")) != "" {
			return fmt.Errorf("line %d has more cells than the header\nPut a cell that holds %q in quotes", line, rows.Comma)
		}
		values := map[string]string{}
		for i, cell := range slices.Backward(row[:min(len(row), len(header))]) {
			values[header[i]] = cell
		}
		scenario := scenarioOf(values)
		// A spreadsheet saves a merged cell in its first row only.
		domain = cmp.Or(scenario.Domain, domain)
		switch {
		case slices.Equal(headings(row), header):
		case scenario.ID == "" && scenario.Title != "":
			return fmt.Errorf("line %d: the scenario %q has no id\nGive it one, or remove the row", line, scenario.Title)
		case scenario.ID == "":
		case scenario.Title == "" && scenario.Domain == "" && isNote(scenario.ID):
		default:
			scenario.Domain = domain
			add(line, scenario)
		}
	}
}

// isNote knows a footer or a comment that stands in the id column.
func isNote(cell string) bool {
	return strings.ContainsAny(cell, " `") || strings.EqualFold(strings.TrimRight(cell, ":"), "total")
}
