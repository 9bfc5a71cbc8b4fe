package model

// Extent limits how much of the code is followed. The zero Extent follows all of it.
type Extent struct {
	Focus *Focus          // if not nil, only the threads that come to its files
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

// Focus is some source files, with the methods that led to them in an earlier revision.
type Focus struct {
	Files   []string
	Callers map[MethodName]bool
}

// MethodName stands for all the overloads of a method, as it runs on one class.
type MethodName struct{ Class, Method string }
