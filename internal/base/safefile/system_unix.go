//go:build unix

package safefile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// openDescriptor shares the position and the append mode of the descriptor that path
// names, as the shell set them up. It returns nil for any other path.
func openDescriptor(path string) (*os.File, error) {
	number, ok := descriptorAt(path)
	if !ok {
		return nil, nil
	}
	own, err := syscall.Dup(number)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(own), path), nil
}

// keepOwner does what it may: only root can give a file away, but any member can set its group.
func keepOwner(file *os.File, old fs.FileInfo) {
	if owner, ok := old.Sys().(*syscall.Stat_t); ok && file.Chown(int(owner.Uid), int(owner.Gid)) != nil {
		file.Chown(-1, int(owner.Gid))
	}
}

func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err == nil {
		defer folder.Close()
		err = folder.Sync()
	}
	if errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EINVAL) || errors.Is(err, errors.ErrUnsupported) {
		return nil // a folder for dropping files in, or a file system that has no such call
	}
	return err
}
