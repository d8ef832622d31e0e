// Package record lets a Go program write a DVM statistics file about itself, and
// tell its health while it runs.
//
// A job has one or more tasks, usually one program each, and a task has one or
// more slots: its threads or workers. [Start] gives a task's [Recorder]. Each
// [Slot] opens and closes nested intervals, and brackets the time that it waits
// for others. [Recorder.Close] gives a [Task], and [Merge] makes one file of all
// the tasks, with a process for each slot.
//
// In the file, time within an interval is productive, and waiting is
// communication. Time outside all intervals is lost, and reports show it as serial
// work. A slot's time runs from Start to its last event; if that is sooner than
// the others', the rest shows as idle time.
package record
