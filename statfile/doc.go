// Package statfile reads and writes the statistics files of the DVM parallel
// runtime, which are named sts.gz+ by default.
//
// Such a file is a dump of one memory buffer for each process, in the byte order
// and type widths of the machine that ran the program. This package reads every
// architecture, [Container] and [Generation] into one model: a [File] holds
// [Process] values, and each of those a tree of [Interval] values and a list of
// [Event] values. The model is sparse, and its links are indexes.
//
// # Reading
//
// [ReadFile] and [Decode] read a whole file. A [Reader] returns one process at a
// time and never seeks. [ReadOptions] sets the memory limit and salvages damaged
// files. Whatever is wrong with the input comes as an [*Error] that says where,
// and in which errors.Is finds [ErrCorrupt] if the file is damaged.
//
// [ReadOptions.List] also names every byte that it reads, as a [Span].
//
// # Writing
//
// [WriteFile] and [Encode] write a whole file, and a [Writer] one process at a
// time. To convert a file, change its [Header] and write it. A value that the
// target cannot hold is refused with a [*LossError], unless [WriteOptions] allows it.
//
// Names in the model are the file's own bytes. They need not be UTF-8, and may
// hold control characters: escape them before showing them.
package statfile
