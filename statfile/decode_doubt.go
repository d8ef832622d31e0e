package statfile

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
)

// The size of an interval follows from two fields of the DVMH header. Damage to them shows only
// later, as a sound field that makes no sense. The root's link to its first child tells the real size.

// rootSizeByLink returns where the link "down" of the next interval leads, from its start, or 0.
func (d *decoder) rootSizeByLink() int64 {
	head := d.shape.interval
	b, _ := d.src.Peek(head.size)
	if len(b) < head.size {
		return 0
	}
	link := d.order.Uint(head.field("down").In(b))
	size := (link-d.vms.address)&d.shape.largestPointer() - uint64(d.offset)
	if link == 0 || size >= d.vms.intervalBytes {
		return 0
	}
	return int64(size)
}

// doubtIntervalSize moves a fault of the first intervals to the DVMH header, if the root's link
// contradicts the size that they were read with: least bytes, and a source name.
func (d *decoder) doubtIntervalSize(least, byLink int64) {
	if d.err == nil || d.shape.generation == Classic || byLink == 0 || len(d.offsets) > 2 {
		return
	}
	field, value := "threadsAmount", d.dvmh.threads
	isUsual := d.shape.generation.known() && d.dvmh.blockBytes == uint64(d.shape.blockSize)
	if !isUsual {
		field, value = "sizeIntervalConstPart", d.dvmh.blockBytes
	}
	isMisread := len(d.offsets) == 2 && d.offsets[1]-d.offsets[0] != byLink
	if isMisread && isUsual { // a damaged name also ends in the wrong place, but some of its text is left
		name := d.buffer.process.Intervals[0].Source
		isMisread = name == "" || !utf8.ValidString(name)
	}
	if byLink < least || isMisread {
		d.err, d.at, d.start = nil, place{record: recordDVMHHeader}, d.dvmhStart
		d.failField(d.shape.dvmh, field, fmt.Errorf("%s is %d, which makes an interval %d bytes and a source name, "+
			"but the root's link (down) gives it %d in all", field, value, least, byLink))
	}
}

// doubtNames moves a fault that follows the names to lvers, if that has made them take in more than text.
func (d *decoder) doubtNames() {
	extra := d.buffer.extras.OtherNames
	if d.err == nil || !strings.Contains(extra, "\x00\x00") || len(d.buffer.process.Intervals) > 1 {
		return
	}
	if d.at.record == recordNames || errors.Is(d.err, io.ErrUnexpectedEOF) { // the input has failed
		return
	}
	d.err, d.at, d.start = nil, place{record: recordVMSHeader}, 0
	d.failField(d.shape.vms, "lvers", fmt.Errorf("lvers is %d, but the host name ends after %d bytes, and what "+
		"follows makes no sense", d.vms.nameBytes, d.buffer.nameBytes-len(extra)-1))
}

// doubtAddress blames pbuffer if the root and the next interval link to each other as from another address.
func (d *decoder) doubtAddress() {
	if len(d.links) < 2 {
		return
	}
	mask := d.shape.largestPointer()
	byUp, byDown := (d.links[1].up-uint64(d.offsets[0]))&mask, (d.links[0].down-uint64(d.offsets[1]))&mask
	if byUp == byDown && byUp != d.vms.address {
		d.at, d.start = place{record: recordVMSHeader}, 0
		d.failField(d.shape.vms, "pbuffer",
			fmt.Errorf("pbuffer is %#x, but the links of the intervals make it %#x", d.vms.address, byUp))
	}
}
