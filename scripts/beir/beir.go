// Package beir reads retrieval collections for the evaluations.
package beir

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

// Item is a document or a query.
type Item struct {
	ID    string `json:"_id"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

// Collection is a folder in BEIR's format.
type Collection struct {
	Documents []Item
	Queries   []Item                    // those that have judgments, in the order of the file
	Grades    map[string]map[string]int // by query, then by document
}

// Read keeps only the queries that have a relevant document.
func Read(dir string) (*Collection, error) {
	documents, err := readItems(filepath.Join(dir, "corpus.jsonl"))
	if err != nil {
		return nil, err
	}
	queries, err := readItems(filepath.Join(dir, "queries.jsonl"))
	if err != nil {
		return nil, err
	}
	grades, err := readGrades(filepath.Join(dir, "qrels", "test.tsv"))
	if errors.Is(err, fs.ErrNotExist) {
		grades, err = readGrades(filepath.Join(dir, "qrels.tsv"))
	}
	if err != nil {
		return nil, err
	}
	queries = slices.DeleteFunc(queries, func(q Item) bool { return len(grades[q.ID]) == 0 })
	if len(queries) == 0 {
		return nil, fmt.Errorf("%s: no query has a relevant document", dir)
	}
	return &Collection{documents, queries, grades}, nil
}

func readItems(path string) ([]Item, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var items []Item
	for decoder := json.NewDecoder(file); ; {
		var next Item
		if err := decoder.Decode(&next); errors.Is(err, io.EOF) {
			return items, nil
		} else if err != nil {
			return nil, fmt.Errorf("%s: record %d: %w", path, len(items)+1, err)
		}
		items = append(items, next)
	}
}

func readGrades(path string) (map[string]map[string]int, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = '\t', 3, true
	rows, err := reader.ReadAll()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	grades := map[string]map[string]int{}
	for i, row := range rows {
		grade, err := strconv.Atoi(row[2])
		if err != nil && i > 0 { // the first row may be a header
			return nil, fmt.Errorf("%s:%d: %w", path, i+1, err)
		}
		if grade > 0 {
			if grades[row[0]] == nil {
				grades[row[0]] = map[string]int{}
			}
			grades[row[0]][row[1]] = grade
		}
	}
	return grades, nil
}
