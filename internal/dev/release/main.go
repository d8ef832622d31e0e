// Release builds an archive of static commands for each platform, and their
// checksums, in dist. Run it from the top of the checkout.
package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"debug/buildinfo"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var platforms = []string{
	"linux/amd64", "linux/386", "linux/arm64", "linux/ppc64le", "linux/s390x", "darwin/arm64", "windows/amd64",
}

func main() {
	if err := release("dist"); err != nil {
		log.SetFlags(0)
		log.Fatal("release: ", err)
	}
}

func release(dist string) error {
	if err := os.MkdirAll(dist, 0o777); err != nil {
		return err
	}
	var sums []byte
	for _, platform := range platforms {
		name, archive, err := build(platform)
		if err == nil {
			err = os.WriteFile(filepath.Join(dist, name), archive, 0o666)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(dist, name))
	}
	return os.WriteFile(filepath.Join(dist, "SHA256SUMS"), sums, 0o666)
}

// build returns an archive of one folder, named like the archive, with the commands and the manual.
func build(platform string) (name string, archive []byte, err error) {
	stage, err := os.MkdirTemp("", "dvmstat-release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	folder := filepath.Join(stage, "new")
	system, processor, _ := strings.Cut(platform, "/")
	compile := exec.Command("go", "build", "-trimpath", "-buildvcs=auto", "-ldflags=-s -w", "-o", folder+"/",
		"./cmd/...")
	compile.Env, compile.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+processor), os.Stderr
	if err := compile.Run(); err != nil {
		return "", nil, err
	}

	program, ending, pack := "statdump", ".tar.gz", packTar
	if system == "windows" {
		program, ending, pack = "statdump.exe", ".zip", packZip
	}
	info, err := buildinfo.ReadFile(filepath.Join(folder, program))
	if err != nil {
		return "", nil, err
	}
	name = fmt.Sprintf("dvmstat-%s-%s-%s", strings.Trim(info.Main.Version, "()"), system, processor)
	if err := addManual(folder); err != nil {
		return "", nil, err
	}
	if err := os.Rename(folder, filepath.Join(stage, name)); err != nil {
		return "", nil, err
	}
	var packed bytes.Buffer
	err = pack(&packed, stage)
	return name + ending, packed.Bytes(), err
}

func addManual(folder string) error {
	for _, name := range []string{"README.md", "CHANGELOG.md"} {
		page, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(folder, name), page, 0o666); err != nil {
			return err
		}
	}
	return os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs"))
}

func packTar(w io.Writer, dir string) error {
	compressed := gzip.NewWriter(w)
	archive := tar.NewWriter(compressed)
	if err := archive.AddFS(os.DirFS(dir)); err != nil {
		return err
	}
	if err := archive.Close(); err != nil {
		return err
	}
	return compressed.Close()
}

func packZip(w io.Writer, dir string) error {
	archive := zip.NewWriter(w)
	if err := archive.AddFS(os.DirFS(dir)); err != nil {
		return err
	}
	return archive.Close()
}
