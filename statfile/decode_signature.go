package statfile

import "github.com/dvmstat/dvmstat/layout"

// signature is the start of a VMS header, which is the same on every architecture.
var signature = record{fields: layout.Arch{}.VMSHeader().Fields()[:layout.SignatureSize/2], size: layout.SignatureSize}

func (d *decoder) readSignature() layout.Arch {
	d.expect(signature)
	b := d.peek(signature.size)
	arch, err := layout.ParseSignature(b)
	if err != nil {
		d.skip(signature.size)
		d.failField(signature, wrongInSignature(b), err)
	}
	return arch
}

// wrongInSignature returns the first field that spoils a sound signature.
func wrongInSignature(b []byte) string {
	sound := layout.Arch{Order: orderByMark(b), Short: 2, Long: 8, Pointer: 8, Double: 8}.Signature()
	for _, f := range signature.fields {
		copy(f.In(sound), f.In(b))
		if _, err := layout.ParseSignature(sound); err != nil {
			return f.Name
		}
	}
	return signature.fields[0].Name
}

// orderByMark goes by a buffer's first byte, even if the rest of the signature is damaged.
func orderByMark(b []byte) layout.ByteOrder {
	if len(b) > 0 && b[0] == 0 {
		return layout.BigEndian
	}
	return layout.LittleEndian
}
