package layout_test

import (
	"fmt"
	"log"

	"github.com/dvmstat/dvmstat/layout"
)

func ExampleArch_Sync() {
	arch, err := layout.ParseArch("ppc32")
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range arch.Sync().Fields() {
		fmt.Println(f.Name, f.Offset, f.Size)
	}
	// Output:
	// nitem 0 2
	// ninter 2 4
	// pgrp 6 4
	// time 10 8
}

// A 32-bit big-endian long becomes a 64-bit little-endian one.
func ExampleByteOrder_PutInt() {
	value := layout.BigEndian.Int([]byte{0xff, 0xff, 0xff, 0xf9})
	wide := make([]byte, 8)
	err := layout.LittleEndian.PutInt(wide, value)
	fmt.Printf("%d: % x %v\n", value, wide, err)
	fmt.Println(layout.LittleEndian.PutInt(wide[:4], 1<<40))
	// Output:
	// -7: f9 ff ff ff ff ff ff ff <nil>
	// 1099511627776 does not fit in 32 signed bits
}
