//go:build !linux

package workspace

import "io/fs"

// Here less is known of files, and the cautious answer is given.

func changeTime(fs.FileInfo) int64          { return 0 }
func isWritable(string) bool                { return true }
func filesBeingWritten() map[string]opening { return nil }

// IsInUse reports whether another process of this host is known to work in a copy.
func (*Copy) IsInUse() bool { return false }
