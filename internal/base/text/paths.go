package text

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
)

// CompareNaturally orders names with their numbers by value: run2 before run10.
func CompareNaturally(a, b string) int {
	for x, y := a, b; x != "" && y != ""; {
		numberX, numberY := leadingDigits(x), leadingDigits(y)
		if numberX == "" || numberY == "" {
			if x[0] != y[0] {
				return cmp.Compare(x[0], y[0])
			}
			x, y = x[1:], y[1:]
			continue
		}
		x, y = x[len(numberX):], y[len(numberY):]
		numberX, numberY = strings.TrimLeft(numberX, "0"), strings.TrimLeft(numberY, "0")
		if order := cmp.Or(len(numberX)-len(numberY), strings.Compare(numberX, numberY)); order != 0 {
			return order
		}
	}
	return cmp.Or(len(a)-len(b), strings.Compare(a, b))
}

func leadingDigits(s string) string { return s[:len(s)-len(strings.TrimLeft(s, "0123456789"))] }

func splitPath(path string) []string {
	return strings.Split(filepath.ToSlash(filepath.Clean(path)), "/")
}

// Differing returns each path without the folders and the names that all of them
// begin or end with. Each keeps one name at least.
func Differing(paths []string) []string {
	parts := make([][]string, len(paths))
	for i, path := range paths {
		parts[i] = splitPath(path)
	}
	trim := func(end func(p []string) (name string, rest []string)) {
		for len(parts) > 0 && !slices.ContainsFunc(parts, func(p []string) bool {
			name, rest := end(p)
			first, _ := end(parts[0])
			return name != first || len(rest) == 0
		}) {
			for i := range parts {
				_, parts[i] = end(parts[i])
			}
		}
	}
	trim(func(p []string) (string, []string) { return p[0], p[1:] })
	trim(func(p []string) (string, []string) { return p[len(p)-1], p[:len(p)-1] })
	labels := make([]string, len(paths))
	for i := range labels {
		labels[i] = strings.Join(parts[i], "/")
	}
	return labels
}

// CommonPath returns the longest path that all of paths begin with, which may be empty.
func CommonPath(paths []string) string {
	common := splitPath(paths[0])
	for _, path := range paths[1:] {
		parts, same := splitPath(path), 0
		for same < min(len(parts), len(common)) && parts[same] == common[same] {
			same++
		}
		common = common[:same]
	}
	return strings.Join(common, "/")
}

// InputName returns what messages call the input at path.
func InputName(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

var foldersOfAbsolute = Pattern(`(^|[\s(='"])/(?:[^\s/'"]+/)+`)

// WithoutFolders leaves only the last name of each absolute path in a sentence.
func WithoutFolders(words string) string { return foldersOfAbsolute().ReplaceAllString(words, "$1") }
