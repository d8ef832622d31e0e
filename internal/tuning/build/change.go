package build

import (
	"os"
	"path/filepath"

	"github.com/dvmstat/dvmstat/internal/base/text"
	"github.com/dvmstat/dvmstat/internal/source/edit"
	"github.com/dvmstat/dvmstat/internal/tuning/store"
	"github.com/dvmstat/dvmstat/internal/tuning/workspace"
)

// change applies a variant's edits to a copy.
func change(c *workspace.Copy, v store.Variant) error {
	var sources text.Distinct
	for _, change := range v {
		if change.Source != "" {
			sources.Add(change.Source)
		}
	}
	for _, source := range sources.Names {
		path, err := filepath.EvalSymlinks(filepath.Join(c.Folder, source))
		if err != nil || !c.Holds(path) {
			return Failure(source + " is shared and not copied, so it cannot be edited")
		}
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		content, err = edit.Apply(source, content, v)
		if err != nil {
			return err
		}
		if err := workspace.WriteText(path, string(content), workspace.StampAt(path).Mode); err != nil {
			return err
		}
	}
	return nil
}
