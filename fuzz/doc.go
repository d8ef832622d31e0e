// Package fuzz holds the fuzz targets. Their seeds, and the inputs in testdata
// that once found a fault, run with go test. To fuzz one:
//
//	go test ./fuzz -run '^$' -fuzz '^FuzzBuffer$' -fuzztime 5m -fuzzminimizetime 0
package fuzz
