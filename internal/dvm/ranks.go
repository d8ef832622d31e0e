package dvm

import (
	"path/filepath"
	"strconv"
	"strings"
)

// RankInName parts a path such as ranks/plate.sts_3.gz+ into what its siblings share,
// and the rank. A DVM built without MPI gives each rank of an MPI program such a file.
func RankInName(path string) (stem string, rank int, named bool) {
	folder, name := filepath.Split(filepath.Clean(path))
	mark := strings.LastIndexByte(name, '_') + 1
	digits, _, _ := strings.Cut(name[mark:], ".")
	number, err := strconv.ParseUint(digits, 10, 20)
	return folder + name[:mark], int(number), err == nil
}
