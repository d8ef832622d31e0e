//go:build !unix

package safefile

import (
	"io/fs"
	"os"
)

// These systems have no descriptors by name, no owners to copy, and no syncing of folders.

func openDescriptor(string) (*os.File, error) { return nil, nil }
func keepOwner(*os.File, fs.FileInfo)         {}
func syncFolder(string) error                 { return nil }
