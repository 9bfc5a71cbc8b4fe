package model

// Extent limits how much of the code is followed. The zero Extent follows all of it.
type Extent struct {
	Focus *Focus          // if not nil, only the threads that start in its files or its callers
	Stop  <-chan struct{} // once it is closed, no more; what was found is then of no use
}

// Stopped reports whether Stop is closed.
func (e Extent) Stopped() bool {
	select {
	case <-e.Stop:
		return true
	default:
		return false
	}
}

// Focus is some source files, with methods that led to them in an earlier revision.
type Focus struct {
	Files   []string
	Callers map[string]bool // by the Label that a Step gives them
}
