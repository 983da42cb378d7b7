package main

import (
	"context"
	"database/sql"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"gitctx/plumbing/sys/cache"
	"gitctx/scripts/beir"
)

// Lucene's English stop words.
const stopWords = "a an and are as at be but by for if in into is it no not of on or such that the their then there these they this to was will with"

// rankByBM25 is the baseline: SQLite's own BM25 and Porter stemmer over title
// and text, with any of the query's words.
func rankByBM25(ctx context.Context, c *beir.Collection, scratch string) ([][]string, error) {
	db := cache.NewDB(filepath.Join(scratch, "bm25.db"), "CREATE VIRTUAL TABLE documents USING fts5(text, content='', tokenize='porter unicode61')")
	var rankings [][]string
	err := db.Use(ctx, func(conn *cache.Conn) error {
		rankings = make([][]string, len(c.Queries))
		return conn.Write(ctx, func(tx *sql.Tx) error {
			for i, d := range c.Documents {
				if _, err := tx.ExecContext(ctx, "INSERT INTO documents(rowid, text) VALUES(?, ?)", i, d.Title+" "+d.Text); err != nil {
					return err
				}
			}
			for i, q := range c.Queries {
				var number int
				err := cache.Each(ctx, tx, "SELECT rowid FROM documents WHERE documents MATCH ? ORDER BY rank LIMIT ?",
					[]any{anyWord(q.Text), depth}, []any{&number}, func() error {
						rankings[i] = append(rankings[i], c.Documents[number].ID)
						return nil
					})
				if err != nil {
					return err
				}
			}
			return nil
		})
	})
	return rankings, err
}

func anyWord(query string) string {
	stop := strings.Fields(stopWords)
	words := strings.FieldsFunc(strings.ToLower(query), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(stop, word) })
	return `"` + strings.Join(words, `" OR "`) + `"`
}
