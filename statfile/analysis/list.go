package analysis

const pageLength = 1 << 10

// list grows a page at a time. A long slice would leave as much garbage again as it
// holds, and fresh memory costs more than the work done in it.
type list[T step | wait | logged] struct {
	pages  []*[pageLength]T
	length uint
}

func (l *list[T]) add(value T) {
	if l.length/pageLength == uint(len(l.pages)) {
		l.pages = append(l.pages, new([pageLength]T))
	}
	*l.at(int32(l.length)) = value
	l.length++
}

func (l *list[T]) at(i int32) *T { return &l.pages[uint32(i)/pageLength][uint32(i)%pageLength] }

// last returns the place of the last value, or statfile.None.
func (l *list[T]) last() int32 { return int32(l.length) - 1 }

// reset keeps the pages for the next values.
func (l *list[T]) reset() { l.length = 0 }
