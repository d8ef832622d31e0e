package analysis

import "sync"

const pageLength = 1 << 10

// list grows by pages that others are done with. A long slice would leave as much
// garbage again as it holds, and fresh memory costs more than the work done in it.
type list[T step | wait | logged] struct {
	spare  *sync.Pool // of pages
	pages  []*[pageLength]T
	length int32
}

var spareSteps, spareWaits, spareLogged sync.Pool

func (l *list[T]) add(value T) {
	if l.length%pageLength == 0 {
		l.addPage()
	}
	*l.at(l.length) = value
	l.length++
}

func (l *list[T]) addPage() {
	page, reused := l.spare.Get().(*[pageLength]T)
	if !reused {
		page = new([pageLength]T)
	}
	l.pages = append(l.pages, page)
}

func (l *list[T]) at(i int32) *T { return &l.pages[uint32(i)/pageLength][uint32(i)%pageLength] }

// last returns the place of the last value, or statfile.None.
func (l *list[T]) last() int32 { return l.length - 1 }

// release empties the list, and gives up its pages.
func (l *list[T]) release() {
	for _, page := range l.pages {
		l.spare.Put(page)
	}
	l.pages, l.length = nil, 0
}
