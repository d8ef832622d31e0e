package statfile

import "fmt"

// Container is the way a file wraps its buffers.
type Container uint8

// The containers.
const (
	GzPlus Container = iota // one zlib stream a buffer; the runtime's default
	Gzip                    // the raw form, gzipped
	Raw                     // the buffers, back to back
)

var containerNames = []string{"gz+", "gzip", "raw"}

// String returns "gz+", "gzip" or "raw".
func (c Container) String() string { return nameOf(containerNames, int64(c), "container") }

// ParseContainer is the inverse of [Container.String].
func ParseContainer(s string) (Container, error) {
	for c, name := range containerNames {
		if name == s {
			return Container(c), nil
		}
	}
	return 0, fmt.Errorf("container %q is not gz+, gzip or raw", s)
}
