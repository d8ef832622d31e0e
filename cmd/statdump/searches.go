package main

import (
	"github.com/dvmstat/dvmstat/internal/report/document"
	"github.com/dvmstat/dvmstat/internal/report/html"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
)

// addSearches adds what stattune left in some of the folders: its summary and, for one alone, its command.
func addSearches(c *html.Contents, paths []string) {
	for _, path := range paths {
		if summary := store.ReadSummary(path); summary != nil {
			c.Searches = append(c.Searches, document.Summarized(summary))
		}
	}
	if len(paths) > 1 {
		return
	}
	if folder, err := store.ReadFolder(paths[0]); err == nil {
		c.Command = folder.Command
	}
}
