package json

import (
	"bufio"

	"github.com/dvmstat/dvmstat/internal/evidence/account"
	"github.com/dvmstat/dvmstat/internal/files/check"
)

// Info writes the inventory of a file on one line.
func Info(w *bufio.Writer, info *check.Inventory) {
	origin := account.Origin{
		Header: info.Header, Missing: info.Missing, Version: info.Versions.Names[0], Platform: info.Platforms.Names[0],
	}
	writeLine(w, struct {
		Schema int `json:"schema"`
		file
		MessageLayer string   `json:"message_layer"`
		Hosts        []string `json:"hosts"`
		Devices      []string `json:"devices"`
		Intervals    int64    `json:"interval_records"`
		Events       int64    `json:"sync_records"`
		Threads      int64    `json:"threads"`
		LeastUse     int64    `json:"buffer_used_min"`
		MostUse      int64    `json:"buffer_used_max"`
		SmallBuffers []int    `json:"smallbuff_ranks"`
		Warnings     []string `json:"warnings"`
	}{
		schema, newFile(info.Name, info.Processes, origin),
		info.MessageLayer.String(), list(info.Hosts.Names), list(info.Devices.Names), info.Intervals, info.Events,
		info.Threads,
		info.LeastUse, info.MostUse, list(info.SmallBuffers), list(info.Warnings),
	})
}
