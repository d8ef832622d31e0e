module github.com/dvmstat/dvmstat

go 1.26.0
