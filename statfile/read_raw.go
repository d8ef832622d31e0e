package statfile

// rawBuffers reads buffers that stand back to back.
type rawBuffers struct {
	in      *input
	decoder decoder
	known   extent
	eventUse
	lister *lister
	rank   int
	unread int // what a damaged buffer left
}

func (r *rawBuffers) offset() int64 { return int64(r.rank) * int64(r.known.bufferSize) }

func (r *rawBuffers) size() extent { return r.known }

func (r *rawBuffers) next(memory int64) (b buffer, more bool) {
	// A failure here shows again in what is read next.
	r.in.Discard(r.unread)
	_, err := r.in.Peek(1)

	b = r.decoder.decode(plainSource{r.in.Reader}, r.rank,
		request{want: r.known, memory: memory, isListed: r.lister.wants(r.rank), eventUse: r.eventUse})
	if r.rank == 0 {
		r.known = b.extent
	}
	r.lister.showContainer(Span{Rank: r.rank, Offset: r.offset(), Size: int64(r.known.bufferSize), Name: "buffer"})
	r.rank++
	r.unread = max(0, r.known.bufferSize-int(r.decoder.offset))
	return b, err == nil && r.known != extent{}
}

func (r *rawBuffers) finish() { r.in.Discard(r.unread) }
